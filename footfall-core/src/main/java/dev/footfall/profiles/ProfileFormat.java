package dev.footfall.profiles;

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
  FIREFOX
}
