package dev.footfall.internal.runtime.v8;

import java.util.regex.Pattern;

/** Reads the names that V8 gives its code, such as {@code JS:*sum a.js:2:13}. */
final class V8Names {
  /** A name ends with the script, line and column, of which the last two move with any edit. */
  private static final Pattern SCRIPT_POSITION =
      Pattern.compile("(?<=\\S) \\S*?([^/ ]+):\\d+:\\d+$");

  private V8Names() {}

  /** An anonymous function keeps its position, since it has nothing else. */
  static String withoutPosition(String name) {
    return name.contains(": ") ? name : SCRIPT_POSITION.matcher(name).replaceFirst(" $1");
  }
}
