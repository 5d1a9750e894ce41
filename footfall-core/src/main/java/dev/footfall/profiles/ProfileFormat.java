package dev.footfall.profiles;

import java.nio.file.Path;
import java.util.Locale;

/** The formats that a {@link Profile} can be written in. More may be added. */
public enum ProfileFormat {
  /** A table of self and total cost by function. */
  TOP,
  /** The call tree as indented text. */
  TREE,
  /** One line for each stack, as flame graph tools read it. */
  FOLDED,
  /**
   * One offline page with flame graphs, tables and a timeline. See {@link
   * ProfileReader#keepHotCode}.
   */
  HTML,
  /** pprof's gzipped protocol buffer. */
  PPROF,
  /** The Firefox Profiler's JSON. See {@link ProfileReader#keepSampleTimes}. */
  FIREFOX;

  /** The format that a file's extension asks for, or else {@link #TOP}. */
  public static ProfileFormat forFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".html") || name.endsWith(".htm")) {
      return HTML;
    }
    if (name.endsWith(".pb.gz") || name.endsWith(".pprof")) {
      return PPROF;
    }
    if (name.endsWith(".json")) {
      return FIREFOX;
    }
    return name.endsWith(".folded") ? FOLDED : TOP;
  }
}
