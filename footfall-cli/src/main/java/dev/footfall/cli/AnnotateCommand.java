package dev.footfall.cli;

import dev.footfall.inspect.AnnotatedCode;
import dev.footfall.inspect.CodeReader;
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
    AnnotatedCode code =
        listings
            .applyTo(filters.applyTo(new CodeReader()::select))
            .sources(sources.places())
            .threads(sources.threads.count())
            .annotate(input);
    listings.write(
        operands.isEmpty() ? code.disassembleHottest() : code.disassemble(operands.getFirst()),
        console);
    return Main.DONE;
  }

  /** A lone operand is a function only if it is no file and there is a default input. */
  private static boolean isInput(String operand) {
    return operand.equals("-")
        || Files.exists(Path.of(operand))
        || !Files.exists(SourceFlags.DEFAULT_INPUT);
  }
}
