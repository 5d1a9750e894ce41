package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the formats are called, and what the name of a file tells. */
public final class DumpNames {
  /** Stands for a process id that a file does not give. */
  public static final int NO_PID = 0;

  /** perf allows jit-PID-ANYTHING.dump, for processes with several JITs. */
  private static final Pattern ANY_NAME =
      Pattern.compile(
          "(?s)jit-([0-9]{1,9})(?:-.*)?\\.dump|([0-9]{1,9})\\.dump|perf-([0-9]{1,9})\\.map");

  private DumpNames() {}

  static String title(JitFormat format) {
    return switch (format) {
      case PERF_JITDUMP -> "perf jitdump";
      case OPROFILE_DUMP -> "OProfile dump";
      case PERF_MAP -> "perf map";
    };
  }

  /** The process id in a file name of any format, or {@link #NO_PID} for other names. */
  public static int pidInAnyName(String fileName) {
    if (!fileName.endsWith(".dump") && !fileName.endsWith(".map")) {
      return NO_PID; // most names, of which a directory may have thousands
    }
    Matcher name = ANY_NAME.matcher(fileName);
    if (!name.matches()) {
      return NO_PID;
    }
    int group = name.group(1) != null ? 1 : name.group(2) != null ? 2 : 3;
    return Integer.parseInt(name.group(group));
  }
}
