package dev.footfall.agent;

/** The kinds of file that a {@link JitAgent} writes. More may be added. */
public enum JitFormat {
  /**
   * perf's jitdump, {@code jit-PID.dump}: code, lines, moves and nanosecond times, but no unloads.
   * The best choice for footfall and {@code perf inject --jit}.
   */
  PERF_JITDUMP("jit-", ".dump"),

  /** OProfile's dump, {@code PID.dump}: code, lines and unloads, with times in whole seconds. */
  OPROFILE_DUMP("", ".dump"),

  /** A perf map, {@code perf-PID.map}: names and addresses only. Nearly every profiler reads it. */
  PERF_MAP("perf-", ".map");

  private final String prefix;
  private final String suffix;

  JitFormat(String prefix, String suffix) {
    this.prefix = prefix;
    this.suffix = suffix;
  }

  /** The name by which tools find a process's file of this format. */
  public String fileName(long pid) {
    return prefix + pid + suffix;
  }
}
