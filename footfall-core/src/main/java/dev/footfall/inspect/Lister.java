package dev.footfall.inspect;

import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.code.FunctionList;
import dev.footfall.internal.export.code.ListingDot;
import dev.footfall.internal.export.code.ListingHtml;
import dev.footfall.internal.export.code.ListingJson;
import dev.footfall.internal.export.code.ListingText;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.code.FunctionRow;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listings;
import dev.footfall.internal.parallel.Parallel;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes and writes the listings of one inspector or recording, with its reader's options.
 *
 * @param sources null to read no source file
 * @param withBytes whether text shows the bytes of instructions
 */
record Lister(
    Syntax syntax,
    @Nullable SourceFiles sources,
    boolean withBytes,
    int threads,
    CallContext context) {
  static Lister withDefaults() {
    return new Lister(
        Syntax.INTEL,
        new SourceFiles(List.of()),
        false,
        Parallel.defaultThreads(),
        new CallContext(false));
  }

  Disassembler disassembler(Syntax chosen) {
    return new Disassembler(chosen, sources, context.diagnostics());
  }

  /** The listing of the first of some matches, which names the others. */
  Disassembly firstOf(List<Candidate> matches, Function<Candidate, Listing> list) {
    Listing listing =
        context
            .read(() -> list.apply(matches.getFirst()))
            .withOthers(matches.stream().skip(1).map(Candidate::describe).toList());
    if (matches.size() > 1) {
      context
          .diagnostics()
          .note(
              matches.size()
                  + " functions match; showing "
                  + listing.function().describe()
                  + "; an address chooses another");
    }
    return new Disassembly(new CodeFunction(matches.getFirst()), listing, this);
  }

  OutputFile.Content one(DisassemblyFormat format, Listing listing) {
    return format == DisassemblyFormat.JSON
        ? out -> ListingJson.write(listing, out)
        : many(format, listing.function().name(), Listings.of(listing));
  }

  /** Any number of functions; in JSON, as an array. */
  OutputFile.Content many(DisassemblyFormat format, String title, Listings listings) {
    return switch (format) {
      case TEXT -> out -> ListingText.write(listings, withBytes, out);
      case JSON -> out -> ListingJson.writeAll(listings, out);
      case DOT -> out -> ListingDot.write(listings, out);
      case HTML -> out -> ListingHtml.write(title, listings, out);
    };
  }

  static OutputFile.Content table(DisassemblyFormat format, String title, List<FunctionRow> rows) {
    return switch (format) {
      case TEXT -> out -> FunctionList.writeText(rows, out);
      case JSON -> out -> FunctionList.writeJson(rows, out);
      case HTML -> out -> FunctionList.writeHtml(title, rows, out);
      case DOT -> throw new IllegalArgumentException("a list is no graph");
    };
  }
}
