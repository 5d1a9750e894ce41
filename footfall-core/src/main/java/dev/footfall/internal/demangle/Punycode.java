package dev.footfall.internal.demangle;

import java.util.ArrayList;
import java.util.List;

/** Decodes RFC 3492 as Rust uses it for identifiers, with an underscore as the delimiter. */
final class Punycode {
  private static final int BASE = 36;
  private static final int LETTERS = 26;
  private static final int MIN_THRESHOLD = 1;
  private static final int MAX_THRESHOLD = 26;
  private static final int SKEW = 38;
  private static final int FIRST_DAMPING = 700;
  private static final int FIRST_BIAS = 72;
  private static final int FIRST_CODE = 0x80;

  private Punycode() {}

  static boolean isScalarValue(long code) {
    return code <= Character.MAX_CODE_POINT
        && (code < Character.MIN_SURROGATE || code > Character.MAX_SURROGATE);
  }

  static String decode(String encoded, Budget budget) {
    int delimiter = encoded.lastIndexOf('_');
    List<Integer> codes = new ArrayList<>();
    for (int i = 0; i < delimiter; i++) {
      codes.add((int) encoded.charAt(i));
    }
    MangledText deltas = new MangledText(encoded.substring(delimiter + 1));
    long code = FIRST_CODE;
    long position = 0;
    int bias = FIRST_BIAS;
    for (int damping = FIRST_DAMPING; !deltas.atEnd(); damping = 2) {
      int slots = codes.size() + 1;
      budget.spend(slots);
      long delta = delta(deltas, bias);
      bias = adapt(delta / damping, slots);
      code += (position + delta) / slots;
      position = (position + delta) % slots;
      Undecodable.unless(isScalarValue(code));
      codes.add((int) position++, (int) code);
    }
    StringBuilder out = new StringBuilder();
    for (int decoded : codes) {
      out.appendCodePoint(decoded);
    }
    return out.toString();
  }

  private static long delta(MangledText in, int bias) {
    long value = 0;
    long weight = 1;
    for (int k = BASE; ; k += BASE) {
      char c = in.next();
      Undecodable.unless(
          (MangledText.isLower(c) || MangledText.isDigit(c)) && weight <= Integer.MAX_VALUE);
      int digit = MangledText.isLower(c) ? c - 'a' : c - '0' + LETTERS;
      value += digit * weight;
      int threshold = Math.clamp((long) k - bias, MIN_THRESHOLD, MAX_THRESHOLD);
      if (digit < threshold) {
        return value;
      }
      weight *= BASE - threshold;
    }
  }

  private static int adapt(long dampedDelta, int slots) {
    long delta = dampedDelta + dampedDelta / slots;
    int bias = 0;
    for (; delta > (BASE - MIN_THRESHOLD) * MAX_THRESHOLD / 2; bias += BASE) {
      delta /= BASE - MIN_THRESHOLD;
    }
    return bias + (int) (BASE * delta / (delta + SKEW));
  }
}
