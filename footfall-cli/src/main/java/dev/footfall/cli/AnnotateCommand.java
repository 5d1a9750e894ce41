package dev.footfall.cli;

import dev.footfall.internal.analysis.code.Annotator;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "annotate",
    customSynopsis = "footfall annotate [OPTIONS] [INPUT] [FUNCTION]",
    description = "Show a recorded function with each instruction's and each line's share.",
    footer = {
      "  footfall annotate perf.data parse",
      "  footfall annotate perf.data 'Parser::parse*' -o parse.html"
    })
final class AnnotateCommand extends Subcommand {
  @Parameters(
      paramLabel = "INPUT FUNCTION",
      description =
          "A recording (default: perf.data); a function's name, symbol, glob or 0xADDRESS (default: the hottest).")
  List<String> operands = new ArrayList<>();

  @Option(
      names = {"-i", "--input"},
      hidden = true)
  @Nullable Path perfInput;

  @Mixin ListingFlags listings = new ListingFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    if (perfInput != null) {
      operands.addFirst(perfInput.toString());
    }
    if (operands.size() > 2) {
      throw new UsageException("give one INPUT and one FUNCTION");
    }
    Path input =
        perfInput != null
                || operands.size() == 2
                || (operands.size() == 1 && isInput(operands.getFirst()))
            ? Path.of(operands.removeFirst())
            : SourceFlags.DEFAULT_INPUT;
    SampleFilter filter = filters.filter();
    Disassembler disassembler = listings.disassembler(diagnostics);
    Recording recording = sources.reader(diagnostics).open(input);
    Annotator annotator = new Annotator(recording, filter, disassembler, sources.threads.count());
    List<Candidate> matches =
        operands.isEmpty()
            ? annotator.hottest().subList(0, 1)
            : annotator.find(operands.getFirst());
    writeResult(
        console,
        listings.output.file,
        listings.content(annotator.annotate(matches.getFirst()), matches, diagnostics));
    return Main.DONE;
  }

  /** A lone operand is a function only if it is no file and there is a default input. */
  private static boolean isInput(String operand) {
    return operand.equals("-")
        || Files.exists(Path.of(operand))
        || !Files.exists(SourceFlags.DEFAULT_INPUT);
  }
}
