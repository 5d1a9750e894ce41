package dev.footfall.internal.runtime.v8;

import java.util.regex.Pattern;

/** The names that V8 gives its code, such as {@code JS:*sum a.js:2:13}. */
final class V8Names {
  static final String FUNCTION = "JS:";
  static final String REG_EXP = "RegExp:";
  static final String WEB_ASSEMBLY = "[WebAssembly]";

  /** Generated code that only leads from one function to another. */
  static final String STUB = "[V8 stub]";

  /** A name ends with the script, line and column, of which the last two move with any edit. */
  private static final Pattern SCRIPT_POSITION =
      Pattern.compile("(?<=\\S) \\S*?([^/ ]+):\\d+:\\d+$");

  private V8Names() {}

  /** As V8's own dumps have it, so that a function has one name however it was found. */
  static String ofFunction(String name, String script, int line, int column) {
    StringBuilder text = new StringBuilder(FUNCTION).append(name).append(' ').append(script);
    return line == 0
        ? text.toString()
        : text.append(':').append(line).append(':').append(column).toString();
  }

  /** An anonymous function keeps its position, since it has nothing else. */
  static String withoutPosition(String name) {
    return name.contains(": ") ? name : SCRIPT_POSITION.matcher(name).replaceFirst(" $1");
  }
}
