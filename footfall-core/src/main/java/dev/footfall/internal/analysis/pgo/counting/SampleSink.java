package dev.footfall.internal.analysis.pgo.counting;

/** Takes the samples that a compiler profile is made of, by their run-time addresses. */
interface SampleSink {
  /** Sets the process and the moment in which the next addresses are looked up. */
  void moveTo(int pid, long moment);

  /** Whether call chains are wanted: those that footfall {@code unwound}, or else the kernel's. */
  boolean wantsChains(boolean unwound);

  /** Adds to the next branch stack's call chain: first its own address, then return addresses. */
  void addFrame(long address);

  /**
   * Counts a branch stack, newest first, that is laid out as {@link Sample#branches} has it.
   *
   * @param repeats how many samples these are
   * @param weight how often each counts
   * @param unwound whether its frames are an unwinder's, which are right at any instruction
   */
  void addBranches(long[] entries, int count, long repeats, long weight, boolean unwound);

  void addHit(long ip, long repeats);

  void addLoad(long ip, long dataAddress, long repeats);

  void addOfOtherEvent();

  void addFiltered();
}
