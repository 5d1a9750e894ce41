package dev.footfall.inspect;

/** The formats that a {@link Disassembly} can be written in. More may be added. */
public enum DisassemblyFormat {
  /** A listing for people, with block labels, jump arrows and source lines. */
  TEXT,
  /** The blocks and their instructions, as {@code footfall inspect --format json} gives them. */
  JSON,
  /** The graph in Graphviz's language. */
  DOT,
  /** One offline page. It runs Graphviz's {@code dot} for a picture, if that is on the path. */
  HTML
}
