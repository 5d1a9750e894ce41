package dev.footfall.cli;

import dev.footfall.inspect.Syntax;
import picocli.CommandLine.Option;

/** The option that says how x86 instructions are spelt. */
final class SyntaxFlag {
  @Option(
      names = {"-M", "--syntax", "--disassembler-style"},
      paramLabel = "SYNTAX",
      description = "intel or att (default: intel).")
  Syntax chosen = Syntax.INTEL;
}
