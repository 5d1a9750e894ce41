package dev.footfall.cli;

import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.export.code.ListingFormat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.symbols.SymbolPaths;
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
  @Nullable ListingFormat format;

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

  ListingFormat format() {
    return output.format(format, ListingFormat::forFile, ListingFormat.TEXT);
  }

  Disassembler disassembler(Diagnostics diagnostics) {
    sourceDirs.forEach(SymbolPaths::requireDirectory);
    return new Disassembler(
        syntax.chosen, noSource ? null : new SourceFiles(sourceDirs), diagnostics);
  }

  /** The listing of the first of some matches, which names the others. */
  OutputFile.Content content(Listing first, List<Candidate> matches, Diagnostics diagnostics) {
    Listing listing = first.withOthers(matches.stream().skip(1).map(Candidate::describe).toList());
    if (matches.size() > 1) {
      diagnostics.note(
          matches.size()
              + " functions match; showing "
              + listing.function().describe()
              + "; an address chooses another");
    }
    return out -> format().write(listing, withBytes, diagnostics, out);
  }
}
