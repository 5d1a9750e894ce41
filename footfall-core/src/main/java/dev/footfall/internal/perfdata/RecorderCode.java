package dev.footfall.internal.perfdata;

/**
 * One mapping that stands for all of the recorder's own code, in a recording of a whole machine.
 * Unwinding and naming that code would be work that is sampled in its turn.
 */
public final class RecorderCode {
  public static final String PATH = "[footfall]";
  public static final String FUNCTION = "footfall";

  /** Above any address in user space. */
  private static final long END = 1L << 56;

  private RecorderCode() {}

  public static MmapRecord mappingIn(int pid) {
    return new MmapRecord(pid, pid, 0, END, 0, true, PATH, null);
  }
}
