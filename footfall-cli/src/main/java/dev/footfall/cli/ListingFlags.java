package dev.footfall.cli;

import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.Disassembly;
import dev.footfall.inspect.DisassemblyFormat;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of the commands that show machine code. */
final class ListingFlags extends FlagGroup {
  final Flag<@Nullable DisassemblyFormat> format =
      option("--format")
          .label("FORMAT")
          .help("text, json, dot or html (default: by the extension of -o, else text).")
          .value(DisassemblyFormat.class);

  final OutputFlag output = include(new OutputFlag());

  final SyntaxFlag syntax = include(new SyntaxFlag());

  final Flag<Boolean> withBytes =
      option("--asm-raw").help("Show the bytes of each instruction.").asSwitch();

  final List<Path> sourceDirs =
      option("--source-dir").label("DIR").help("Also look here for source files.").list(Path.class);

  final Flag<Boolean> noSource = option("--no-source").help("Read no source file.").asSwitch();

  DisassemblyFormat format() {
    return output.format(format.get(), DisassemblyFormat::forFile, DisassemblyFormat.TEXT);
  }

  CodeReader applyTo(CodeReader reader) {
    sourceDirs.forEach(reader::sourceDir);
    return reader.syntax(syntax.chosen.get()).asmRaw(withBytes.get()).source(!noSource.get());
  }

  void write(Disassembly code, Console console) {
    Subcommand.writeResult(console, output.file.get(), format(), code::write, code::write);
  }
}
