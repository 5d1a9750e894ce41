package dev.footfall.inspect;

import java.nio.file.Path;
import java.util.Locale;

/** The formats that a {@link Disassembly} can be written in. More may be added. */
public enum DisassemblyFormat {
  /** A listing for people, with block labels, jump arrows and source lines. */
  TEXT,
  /** The blocks and their instructions, as {@code footfall inspect --format json} gives them. */
  JSON,
  /** The graph in Graphviz's language. */
  DOT,
  /** One offline page with the code and a picture of the graph. */
  HTML;

  /** The format that a file's extension stands for, else text. */
  public static DisassemblyFormat forFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json" -> JSON;
      case "dot", "gv" -> DOT;
      case "html", "htm" -> HTML;
      default -> TEXT;
    };
  }
}
