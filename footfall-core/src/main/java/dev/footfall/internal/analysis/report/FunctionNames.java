package dev.footfall.internal.analysis.report;

import java.util.regex.Pattern;

/** Takes out of a function's name what differs between builds and between runs of a JIT. */
final class FunctionNames {
  private static final Pattern CLONE_SUFFIXES =
      Pattern.compile(
          "(\\.(part|isra|constprop|cold|lto_priv|llvm|localalias|specialized|__uniq|clone)(\\.\\d+)?)++$");

  /** Such as {@code $$Lambda$14/0x00007f3c}, and {@code LambdaForm$MH/0x00007f3c}. */
  private static final Pattern HIDDEN_CLASS_NUMBERS =
      Pattern.compile("(?<=\\$\\$Lambda)\\$\\d+|[/.]0x\\p{XDigit}{8,}");

  /** V8 ends a name with the script, line and column, of which the last two move with any edit. */
  private static final Pattern SCRIPT_POSITION =
      Pattern.compile("(?<=\\S) \\S*?([^/ ]+):\\d+:\\d+$");

  /** The JVM puts the process id in the names of its dumps and maps. */
  private static final Pattern PROCESS_ID = Pattern.compile("(?<=^\\[(perf|jit))-\\d+");

  private FunctionNames() {}

  static String stable(String name) {
    String stable = CLONE_SUFFIXES.matcher(name).replaceFirst("");
    stable = HIDDEN_CLASS_NUMBERS.matcher(stable).replaceAll("");
    stable = PROCESS_ID.matcher(stable).replaceFirst("");
    // An anonymous function has nothing but its position.
    return stable.contains(": ") ? stable : SCRIPT_POSITION.matcher(stable).replaceFirst(" $1");
  }
}
