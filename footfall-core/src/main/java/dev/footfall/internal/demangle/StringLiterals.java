package dev.footfall.internal.demangle;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Spells the characters of a C++ array constant as a string literal. */
final class StringLiterals {
  private static final String ESCAPED = "\007\b\f\n\r\t\013\"\\";
  private static final String ESCAPES = "abfnrtv\"\\";
  private static final int LONGEST_CODE = 3;
  private static final int LAST_CODE = 0xff;
  private static final int LAST_OCTAL_DIGIT = 7;
  private static final int DELETE = 0x7f;

  private StringLiterals() {}

  /** Reads up to and with the closing {@code E}, or gives null if an element is no character. */
  static @Nullable String read(MangledText in) {
    StringBuilder out = new StringBuilder("\"");
    boolean afterNumber = false;
    while (!in.accept('E')) {
      int code = character(in);
      if (code < 0) {
        return null;
      }
      if (afterNumber && Character.digit(code, 16) >= 0) {
        // Otherwise the digit would continue the escape before it.
        out.append("\"\"");
      }
      int escape = ESCAPED.indexOf(code);
      afterNumber = escape < 0 && (code < ' ' || code == DELETE);
      if (escape >= 0) {
        out.append('\\').append(ESCAPES.charAt(escape));
      } else if (afterNumber) {
        out.append(code > LAST_OCTAL_DIGIT ? "\\x" : "\\");
        out.append(Integer.toHexString(code).toUpperCase(Locale.ROOT));
      } else {
        out.append((char) code);
      }
    }
    return out.append('"').toString();
  }

  private static int character(MangledText in) {
    String digits = in.accept("Lc") ? in.digits() : "";
    if (digits.isEmpty() || digits.length() > LONGEST_CODE || !in.accept('E')) {
      return -1;
    }
    int code = Integer.parseInt(digits);
    return code <= LAST_CODE ? code : -1;
  }
}
