package dev.footfall.cli;

import dev.footfall.inspect.Syntax;

/** The option that says how x86 instructions are spelt. */
final class SyntaxFlag extends FlagGroup {
  final Flag<Syntax> chosen =
      option("-M", "--syntax", "--disassembler-style")
          .label("SYNTAX")
          .help("intel or att (default: intel).")
          .value(Syntax.class, Syntax.INTEL);
}
