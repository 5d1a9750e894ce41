package dev.footfall.internal.analysis.compare;

import dev.footfall.internal.runtime.known.Runtimes;
import java.util.regex.Pattern;

/** Takes out of a function's name what differs between builds and between runs of a JIT. */
final class StableNames {
  private static final Pattern CLONE_SUFFIXES =
      Pattern.compile(
          "(\\.(part|isra|constprop|cold|lto_priv|llvm|localalias|specialized|__uniq|clone)(\\.\\d+)?)++$");

  /** Unnamed code is called after its dump or map, whose name has the process id. */
  private static final Pattern PROCESS_ID = Pattern.compile("(?<=^\\[(perf|jit))-\\d+");

  private StableNames() {}

  static String stable(String name) {
    String stable = CLONE_SUFFIXES.matcher(name).replaceFirst("");
    return Runtimes.stableName(PROCESS_ID.matcher(stable).replaceFirst(""));
  }
}
