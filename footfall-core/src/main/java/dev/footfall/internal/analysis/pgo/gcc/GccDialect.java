package dev.footfall.internal.analysis.pgo.gcc;

import java.util.regex.Pattern;

/** How a version of GCC spells the names and positions that it looks up in a profile. */
public enum GccDialect {
  /** Before 13, a position is a line. */
  LINES,
  /** From 13, it has a discriminator too. */
  DISCRIMINATORS,
  /** From 16, a discriminator also tells of unrolling and vectorizing. The file is version 3. */
  COPIES;

  /** What GCC appends to the copies that it makes after it has read its profile. */
  private static final Pattern LATE_SUFFIX =
      Pattern.compile("\\.(isra|constprop|lto_priv|part|cold|localalias)(\\.\\d+)?(?=\\.|$)");

  private static final int BASE_MASK = 0xff;
  private static final int MULTIPLICITY_SHIFT = 8;
  private static final int MULTIPLICITY_MASK = 0x7f;
  private static final int COPY_SHIFT = 15;

  /** For a version of 0, which is unknown, the oldest. */
  public static GccDialect of(int version) {
    return version >= 16 ? COPIES : version >= 13 ? DISCRIMINATORS : LINES;
  }

  static String withoutLateSuffixes(String symbol) {
    return symbol.indexOf('.') < 0 ? symbol : LATE_SUFFIX.matcher(symbol).replaceAll("");
  }

  /** Older versions drop every suffix, so that an OpenMP body goes by the name of its function. */
  String nameInProfile(String name) {
    int dot = name.indexOf('.');
    return this == COPIES || dot <= 0 ? name : name.substring(0, dot);
  }

  /** The part of a stored discriminator that tells a line's blocks apart. */
  int base(int stored) {
    return switch (this) {
      case LINES -> 0;
      case DISCRIMINATORS -> stored & 0xffff;
      case COPIES -> stored & BASE_MASK;
    };
  }

  /** How many runs of the source one run of a vectorized instruction stands for. */
  int multiplicity(int stored) {
    return this == COPIES ? Math.max(1, (stored >>> MULTIPLICITY_SHIFT) & MULTIPLICITY_MASK) : 1;
  }

  /** Which copy of an unrolled or versioned loop an instruction is in. */
  int copy(int stored) {
    return this == COPIES ? stored >>> COPY_SHIFT : 0;
  }

  int fileVersion() {
    return this == COPIES ? 3 : 2;
  }

  /**
   * Whether it moves the counts of a call that it does not inline again to the callee. Older
   * versions lose them, and take the callee as never run.
   */
  boolean movesInlinedCounts() {
    return this == COPIES;
  }
}
