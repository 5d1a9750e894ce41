package dev.footfall.agent;

/** The kinds of file that a {@link JitAgent} writes. More may be added. */
public enum JitFormat {
  /**
   * perf's jitdump, {@code jit-PID.dump}: code, lines, moves and nanosecond times, but no unloads.
   * The best choice for footfall and {@code perf inject --jit}.
   */
  PERF_JITDUMP,

  /** OProfile's dump, {@code PID.dump}: code, lines and unloads, with times in whole seconds. */
  OPROFILE_DUMP,

  /** A perf map, {@code perf-PID.map}: names and addresses only. Nearly every profiler reads it. */
  PERF_MAP
}
