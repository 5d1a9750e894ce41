package dev.footfall.internal.demangle;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The parts of Rust's v0 mangling that contain no other part. */
final class RustTokens {
  private static final int RADIX = 62;
  private static final int FIRST_UPPER_DIGIT = 36;
  private static final int LONG_DIGITS = 16;
  private static final int LONGEST_CODE_POINT = 6;

  private RustTokens() {}

  /** {@code _} is 0, {@code 0_} is 1, and so on in base 62. The result is unsigned. */
  static long number(MangledText in) {
    if (in.accept('_')) {
      return 0;
    }
    long value = 0;
    do {
      char c = in.next();
      Undecodable.unless(isAlphanumeric(c));
      int digit =
          MangledText.isUpper(c)
              ? c - 'A' + FIRST_UPPER_DIGIT
              : Character.digit(c, FIRST_UPPER_DIGIT);
      Undecodable.unless(Long.compareUnsigned(value, Long.divideUnsigned(-2L - digit, RADIX)) <= 0);
      value = value * RADIX + digit;
    } while (!in.accept('_'));
    return value + 1;
  }

  /** Zero if {@code tag} is absent, else one more than the number after it. */
  static long optionalNumber(MangledText in, char tag) {
    return in.accept(tag) ? number(in) + 1 : 0;
  }

  static String identifier(MangledText in, Budget budget) {
    boolean unicode = in.accept('u');
    int length = in.accept('0') ? 0 : in.count();
    in.accept('_');
    budget.spend(length);
    String name = in.take(length);
    for (int i = 0; i < length; i++) {
      Undecodable.unless(isAlphanumeric(name.charAt(i)) || name.charAt(i) == '_');
    }
    return unicode ? Punycode.decode(name, budget) : name;
  }

  private static boolean isAlphanumeric(char c) {
    return MangledText.isLower(c) || MangledText.isUpper(c) || MangledText.isDigit(c);
  }

  static @Nullable String basicType(char code) {
    return switch (code) {
      case 'a' -> "i8";
      case 's' -> "i16";
      case 'l' -> "i32";
      case 'x' -> "i64";
      case 'n' -> "i128";
      case 'i' -> "isize";
      case 'h' -> "u8";
      case 't' -> "u16";
      case 'm' -> "u32";
      case 'y' -> "u64";
      case 'o' -> "u128";
      case 'j' -> "usize";
      case 'f' -> "f32";
      case 'd' -> "f64";
      case 'b' -> "bool";
      case 'c' -> "char";
      case 'e' -> "str";
      case 'u' -> "()";
      case 'z' -> "!";
      case 'v' -> "...";
      case 'p' -> "_";
      default -> null;
    };
  }

  /** A constant with its type. */
  static String constant(MangledText in) {
    return switch (in.next()) {
      case 'p' -> "_";
      case 'b' -> truth(magnitude(in));
      case 'c' -> character(magnitude(in));
      case 'a', 's', 'l', 'x', 'n', 'i', 'h', 't', 'm', 'y', 'o', 'j' ->
          (in.accept('n') ? "-" : "").concat(integer(magnitude(in)));
      default -> throw new Undecodable();
    };
  }

  private static String magnitude(MangledText in) {
    String digits = in.accept('0') ? "0" : in.hexDigits();
    Undecodable.unless(!digits.isEmpty() && in.accept('_'));
    return digits;
  }

  private static String integer(String digits) {
    return digits.length() > LONG_DIGITS
        ? "0x".concat(digits)
        : Long.toUnsignedString(HexFormat.fromHexDigitsToLong(digits));
  }

  private static String truth(String digits) {
    Undecodable.unless(digits.equals("0") || digits.equals("1"));
    return digits.equals("1") ? "true" : "false";
  }

  private static String character(String digits) {
    Undecodable.unless(digits.length() <= LONGEST_CODE_POINT);
    int code = HexFormat.fromHexDigits(digits);
    String spelling =
        switch (code) {
          case '\t' -> "\\t";
          case '\r' -> "\\r";
          case '\n' -> "\\n";
          case '\\' -> "\\\\";
          case '\'' -> "\\'";
          default ->
              code >= ' ' && code <= '~'
                  ? Character.toString(code)
                  : "\\u{".concat(digits).concat("}");
        };
    return "'".concat(spelling).concat("'");
  }
}
