package dev.footfall.internal.demangle;

import java.util.HexFormat;

/** Spells the bits of a C++ floating-point constant as C's {@code %a} does. */
final class FloatLiterals {
  private static final int FLOAT_DIGITS = 8;
  private static final int DOUBLE_DIGITS = 16;
  private static final int X87_DIGITS = 20;
  private static final int X87_EXPONENT_DIGITS = 4;
  private static final int X87_EXPONENT_MASK = 0x7fff;

  /** The format's bias, and three more since four bits stand before the point. */
  private static final int X87_BIAS = 16383 + 3;

  private FloatLiterals() {}

  static String spell(char type, String bits) {
    if (type == 'f') {
      Undecodable.unless(bits.length() == FLOAT_DIGITS);
      return spell(Float.intBitsToFloat(HexFormat.fromHexDigits(bits))).concat("f");
    }
    if (type == 'd') {
      Undecodable.unless(bits.length() == DOUBLE_DIGITS);
      return spell(Double.longBitsToDouble(HexFormat.fromHexDigitsToLong(bits)));
    }
    Undecodable.unless(bits.length() == X87_DIGITS);
    int top = HexFormat.fromHexDigits(bits, 0, X87_EXPONENT_DIGITS);
    String magnitude = x87(top & X87_EXPONENT_MASK, bits.substring(X87_EXPONENT_DIGITS));
    return (top > X87_EXPONENT_MASK ? "-" : "").concat(magnitude).concat("L");
  }

  private static String spell(double value) {
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    if (!Double.isFinite(value)) {
      return sign.concat(Double.isNaN(value) ? "nan" : "inf");
    }
    String java = Double.toHexString(Math.abs(value));
    int power = java.indexOf('p');
    String digits = java.substring("0x".length(), power).replace(".", "");
    return sign.concat(scientific(digits, Integer.parseInt(java.substring(power + 1))));
  }

  private static String x87(int exponent, String digits) {
    long significand = HexFormat.fromHexDigitsToLong(digits);
    if (exponent == X87_EXPONENT_MASK) {
      return significand == Long.MIN_VALUE ? "inf" : "nan";
    }
    return scientific(digits, significand == 0 ? 0 : Math.max(exponent, 1) - X87_BIAS);
  }

  private static String scientific(String digits, int exponent) {
    int end = digits.length();
    while (end > 1 && digits.charAt(end - 1) == '0') {
      end--;
    }
    StringBuilder out = new StringBuilder("0x").append(digits.charAt(0));
    if (end > 1) {
      out.append('.').append(digits, 1, end);
    }
    return out.append(exponent < 0 ? "p" : "p+").append(exponent).toString();
  }
}
