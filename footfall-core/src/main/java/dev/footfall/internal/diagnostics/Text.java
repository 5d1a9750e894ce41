package dev.footfall.internal.diagnostics;

import dev.footfall.Printable;
import java.util.Locale;

/** Spells numbers and names for people. */
public final class Text {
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

  /** For example {@code 1,024}. */
  public static String grouped(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** For example {@code 12.50%}. */
  public static String percent(long part, long whole) {
    return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : 100.0 * part / whole);
  }

  /** For example {@code 1.250 s}. */
  public static String seconds(long nanoseconds) {
    return String.format(Locale.ROOT, "%,.3f s", nanoseconds / 1e9);
  }

  /** The last component of a path that came from an input, and so may not be a legal path here. */
  public static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
