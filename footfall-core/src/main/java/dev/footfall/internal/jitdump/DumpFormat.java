package dev.footfall.internal.jitdump;

/** The three formats, and the names by which tools find their files. */
public enum DumpFormat {
  PERF("perf jitdump", "jit-", ".dump"),
  OPROFILE("OProfile dump", "", ".dump"),
  PERF_MAP("perf map", "perf-", ".map");

  /** Stands for a process id that a file does not give. */
  public static final int NO_PID = 0;

  private static final int MAX_PID_DIGITS = 9;

  private final String title;
  private final String prefix;
  private final String suffix;

  DumpFormat(String title, String prefix, String suffix) {
    this.title = title;
    this.prefix = prefix;
    this.suffix = suffix;
  }

  public String title() {
    return title;
  }

  public String fileName(int pid) {
    return prefix + pid + suffix;
  }

  /** The process id in a file name of any format, or {@link #NO_PID} for other names. */
  public static int pidInAnyName(String fileName) {
    for (DumpFormat format : values()) {
      int pid = format.pidInName(fileName);
      if (pid != NO_PID) {
        return pid;
      }
    }
    return NO_PID;
  }

  private int pidInName(String name) {
    if (!name.startsWith(prefix) || !name.endsWith(suffix)) {
      return NO_PID;
    }
    int start = prefix.length();
    int end = start;
    while (end - start < MAX_PID_DIGITS && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
      end++;
    }
    // perf allows jit-PID-ANYTHING.dump, for processes with several JITs.
    boolean whole =
        end == name.length() - suffix.length() || (this == PERF && name.charAt(end) == '-');
    return whole && end > start ? Integer.parseInt(name, start, end, 10) : NO_PID;
  }
}
