package dev.footfall.internal.model.script;

import org.jspecify.annotations.Nullable;

/**
 * One sample, or the origin of another record. It is a flyweight that holds during one call, and
 * only the parts that its event shows may be asked for.
 */
public interface ListedSample {
  /** Where and when a record was made. */
  record Origin(String command, int pid, int tid, int cpu, long time) {}

  /**
   * A taken branch.
   *
   * @param prediction {@code P} for predicted, {@code M} for mispredicted, else {@code -}
   * @param kind such as {@code COND}; empty if it was not recorded
   */
  record Branch(
      long from,
      long to,
      char prediction,
      boolean inTransaction,
      boolean aborted,
      int cycles,
      String kind) {}

  ListedEvent event();

  Origin origin();

  long period();

  long weight();

  /** A tracepoint's fields. */
  String trace();

  long dataAddress();

  /** Null if the event's data addresses mean nothing. */
  @Nullable Site dataSite();

  /** The frames of the call chain; 1 if the event shows none. */
  int depth();

  /** The run-time address of a frame. Level 0 is the innermost. */
  long address(int level);

  Site site(int level);

  int branchCount();

  Branch branch(int index);

  /** What this sample's process had at an end of one of its branches. */
  Site branchSite(long address);
}
