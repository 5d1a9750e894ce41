package dev.footfall.internal.symbols;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compares build ids, in hexadecimal, with the 20-byte fields that recordings keep them in. */
public final class BuildIds {
  static final int RECORDED_DIGITS = 40;

  private BuildIds() {}

  /** Whether {@code recorded} is {@code actual}, perhaps padded with zeros or cut to 20 bytes. */
  public static boolean matches(String recorded, @Nullable String actual) {
    if (actual == null) {
      return false;
    }
    if (recorded.length() == RECORDED_DIGITS && actual.length() > RECORDED_DIGITS) {
      return actual.regionMatches(true, 0, recorded, 0, RECORDED_DIGITS);
    }
    return recorded.regionMatches(true, 0, actual, 0, actual.length())
        && isZeroFrom(recorded, actual.length());
  }

  /** In lower case; null for one that is empty or all zeros, which means none. */
  static @Nullable String normalized(@Nullable String id) {
    return id == null || isZeroFrom(id, 0) ? null : id.toLowerCase(Locale.ROOT);
  }

  public static boolean isZeroFrom(String id, int from) {
    for (int i = from; i < id.length(); i++) {
      if (id.charAt(i) != '0') {
        return false;
      }
    }
    return true;
  }
}
