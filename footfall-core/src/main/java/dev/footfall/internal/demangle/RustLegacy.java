package dev.footfall.internal.demangle;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Rust's first mangling: a C++ nested name that ends in a hash, with punctuation escaped. */
final class RustLegacy {
  private static final String HASH_START = "17h";
  private static final int HASH_DIGITS = 16;
  private static final int LONGEST_CODE_POINT = 6;

  private RustLegacy() {}

  /** The path, or null if {@code mangled} does not have this shape and so may be C++. */
  static @Nullable String demangle(String mangled, Detail detail) {
    MangledText in = new MangledText(mangled);
    if (!mangled.contains(HASH_START) || !(in.accept("_ZN") || in.accept("__ZN"))) {
      return null;
    }
    StringBuilder out = new StringBuilder(mangled.length());
    while (MangledText.isDigit(in.peek())) {
      String component = in.identifier();
      if (!out.isEmpty() && isHash(component) && in.accept('E')) {
        if (detail == Detail.DECLARATION) {
          out.append("::").append(component);
        }
        boolean whole = in.atEnd() || in.peek() == '.';
        return whole ? detail.withCloneSuffix(out.toString(), in.rest()) : null;
      }
      unescape(component, out.isEmpty() ? out : out.append("::"));
      Budget.checkOutput(out);
    }
    return null;
  }

  private static boolean isHash(String component) {
    MangledText in = new MangledText(component);
    return in.accept('h') && in.hexDigits().length() == HASH_DIGITS && in.atEnd();
  }

  private static void unescape(String component, StringBuilder out) {
    // An underscore keeps a component from starting with an escape.
    int at = component.startsWith("_$") ? 1 : 0;
    while (at < component.length()) {
      if (component.startsWith("..", at)) {
        out.append("::");
        at += 2;
      } else if (component.charAt(at) != '$') {
        out.append(component.charAt(at++));
      } else {
        int end = component.indexOf('$', at + 1);
        int escaped = end < 0 ? -1 : codePoint(component.substring(at + 1, end));
        if (escaped < 0) {
          out.append(component, at, component.length());
          return;
        }
        out.appendCodePoint(escaped);
        at = end + 1;
      }
    }
  }

  /** What an escape stands for, or -1. */
  private static int codePoint(String escape) {
    return switch (escape) {
      case "SP" -> '@';
      case "BP" -> '*';
      case "RF" -> '&';
      case "LT" -> '<';
      case "GT" -> '>';
      case "LP" -> '(';
      case "RP" -> ')';
      case "C" -> ',';
      default -> numericEscape(new MangledText(escape));
    };
  }

  private static int numericEscape(MangledText in) {
    String digits = in.accept('u') ? in.hexDigits() : "";
    if (digits.isEmpty() || digits.length() > LONGEST_CODE_POINT || !in.atEnd()) {
      return -1;
    }
    int code = HexFormat.fromHexDigits(digits);
    return Punycode.isScalarValue(code) && !Character.isISOControl(code) ? code : -1;
  }
}
