package dev.footfall.cli;

import dev.footfall.inspect.AnnotatedCode;
import dev.footfall.inspect.CodeReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class AnnotateCommand extends Subcommand {
  private final List<String> operands =
      operands(
          String.class,
          "INPUT FUNCTION",
          "A recording (default: perf.data); a function's name, symbol, glob or 0xADDRESS (default: the hottest).");

  private final Flag<@Nullable Path> perfInput = option("-i", "--input").value(Path.class);

  private final ListingFlags listings = include(new ListingFlags());
  private final FilterFlags filters = include(new FilterFlags());
  private final NamingFlags sources = include(new NamingFlags());

  AnnotateCommand() {
    super("annotate", "Show a recorded function with each instruction's and each line's share.");
    synopsis("footfall annotate [OPTIONS] [INPUT] [FUNCTION]");
    examples(
        "  footfall annotate perf.data parse",
        "  footfall annotate perf.data 'Parser::parse*' -o parse.html");
  }

  @Override
  int run(Console console) {
    if (perfInput.get() != null) {
      operands.addFirst(perfInput.get().toString());
    }
    if (operands.size() > 2) {
      throw new UsageException("give one INPUT and one FUNCTION");
    }
    Path input =
        perfInput.get() != null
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
