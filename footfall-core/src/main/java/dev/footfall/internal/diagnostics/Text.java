package dev.footfall.internal.diagnostics;

import dev.footfall.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;

/** Spells numbers and names for people. */
public final class Text {
  private static final int MOST_LISTED = 20;

  private Text() {}

  /** See {@link Printable#of}. */
  public static String printable(String text) {
    return Printable.of(text);
  }

  /** For example {@code 0x1f}. */
  public static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  /** For example {@code 1 sample} or {@code 1,024 samples}. */
  public static String count(long count, String noun) {
    return grouped(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** With commas between them, and for a long list a count in place of its end. */
  public static String listed(Collection<String> items) {
    int shown = Math.min(items.size(), MOST_LISTED);
    String first = String.join(", ", items.stream().limit(shown).toList());
    return shown == items.size()
        ? first
        : first + " and " + grouped(items.size() - shown) + " more";
  }

  /** For example {@code 1,024}. */
  public static String grouped(long count) {
    return withCommas(Long.toString(count), 0);
  }

  /** For example {@code 12.50%}. */
  public static String percent(long part, long whole) {
    return decimal(whole == 0 ? 0 : 100.0 * part / whole, 2).concat("%");
  }

  /** For example {@code 1.250 s}. */
  public static String seconds(long nanoseconds) {
    return withCommas(decimal(nanoseconds / 1e9, 3), ".000".length()).concat(" s");
  }

  /** As {@code %.Nf} does. {@link String#format} takes 10 ms to start, and is slow afterwards. */
  private static String decimal(double value, int places) {
    double scaled = Math.abs(value) * Math.pow(10, places);
    // Near a tie, only the decimal digits tell. BigDecimal takes as long to start.
    boolean isClear = scaled < 1e9 && Math.abs(scaled - Math.floor(scaled) - 0.5) > 1e-6;
    String units =
        isClear
            ? Long.toString(Math.round(scaled))
            : BigDecimal.valueOf(Math.abs(value))
                .setScale(places, RoundingMode.HALF_UP)
                .unscaledValue()
                .toString();
    String padded = "0".repeat(Math.max(0, places + 1 - units.length())).concat(units);
    String digits = new StringBuilder(padded).insert(padded.length() - places, '.').toString();
    return value < 0 ? "-".concat(digits) : digits;
  }

  private static String withCommas(String number, int fractionLength) {
    int firstDigit = number.charAt(0) == '-' ? 1 : 0;
    String grouped = number;
    for (int at = number.length() - fractionLength - 3; at > firstDigit; at -= 3) {
      grouped = grouped.substring(0, at) + "," + grouped.substring(at);
    }
    return grouped;
  }

  /** The last component of a path that came from an input, and so may not be a legal path here. */
  public static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
