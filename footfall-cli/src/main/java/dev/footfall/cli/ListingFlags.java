package dev.footfall.cli;

import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.Disassembly;
import dev.footfall.inspect.DisassemblyFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that show machine code. */
final class ListingFlags {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json, dot or html (default: by the extension of -o, else text).")
  @Nullable DisassemblyFormat format;

  @Mixin OutputFlag output = new OutputFlag();

  @Mixin SyntaxFlag syntax = new SyntaxFlag();

  @Option(names = "--asm-raw", description = "Show the bytes of each instruction.")
  boolean withBytes;

  @Option(
      names = "--source-dir",
      paramLabel = "DIR",
      description = "Also look here for source files.")
  List<Path> sourceDirs = new ArrayList<>();

  @Option(names = "--no-source", description = "Read no source file.")
  boolean noSource;

  DisassemblyFormat format() {
    return output.format(format, DisassemblyFormat::forFile, DisassemblyFormat.TEXT);
  }

  CodeReader applyTo(CodeReader reader) {
    sourceDirs.forEach(reader::sourceDir);
    return reader.syntax(syntax.chosen).asmRaw(withBytes).source(!noSource);
  }

  void write(Disassembly code, Console console) {
    Subcommand.writeResult(console, output.file, format(), code::write, code::write);
  }
}
