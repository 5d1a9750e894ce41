package dev.footfall.profiles;

import java.nio.file.Path;
import java.util.Locale;

/** The formats that a {@link ProfileComparison} can be written in. More may be added. */
public enum DiffFormat {
  /** A table of the changes, each with its verdict. */
  TOP,
  /** One line for each stack, with its weight before and after. */
  FOLDED,
  /** One offline page with a differential flame graph. */
  HTML,
  /** The verdict and a short table, for a pull request. */
  MARKDOWN;

  /** The format that a file's extension asks for, or else {@link #TOP}. */
  public static DiffFormat forFile(Path file) {
    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".md")) {
      return MARKDOWN;
    }
    return switch (ProfileFormat.forFile(file)) {
      case HTML -> HTML;
      case FOLDED -> FOLDED;
      default -> TOP;
    };
  }
}
