package dev.footfall.cli;

import dev.footfall.inspect.CodeInspector;
import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.DisassemblyFormat;
import dev.footfall.inspect.FunctionListing;
import dev.footfall.inspect.FunctionMatches;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class InspectCommand extends Subcommand {
  private final List<String> operands =
      operands(
          String.class,
          "FILE FUNCTION",
          "An ELF file or a JIT dump; a function's name, symbol, glob or 0xADDRESS.");

  private final Flag<@Nullable Integer> pid =
      option("-p", "--pid")
          .label("PID")
          .help("Read a running process, which may be a JVM.")
          .value(Integer.class);

  private final ListingFlags listings = include(new ListingFlags());

  private final Flag<Boolean> all =
      option("--all").help("Show every function that matches, not the first.").asSwitch();

  private final Flag<Boolean> list =
      option("--list").help("List the functions that match.").asSwitch();

  private final Flag<Boolean> graphs =
      option("--graphs").help("List functions with the size of their graphs.").asSwitch();

  private final Flag<@Nullable Long> size =
      option("--size")
          .label("BYTES")
          .help("Take so many bytes from FUNCTION, which is an address.")
          .value(Long.class);

  private final List<String> files =
      option("-d", "--dsos")
          .label("NAME")
          .splitAtCommas()
          .help("Only functions from these files; Java's are in [java].")
          .list(String.class);

  private final SymbolFlags symbols = include(new SymbolFlags());
  private final ThreadsFlag threads = include(new ThreadsFlag());

  InspectCommand() {
    super("inspect", "List the functions of a file or a process, or show one's machine code.");
    synopsis("footfall inspect [OPTIONS] (FILE | --pid PID) [FUNCTION]");
    examples(
        "  footfall inspect ./server 'Parser::parse*'",
        "  footfall inspect ./server main -o main.html",
        "  footfall inspect --pid 1234 java.lang.String.hashCode");
  }

  @Override
  int run(Console console) {
    int functionIndex = pid.get() == null ? 1 : 0;
    if (operands.size() < functionIndex || operands.size() > functionIndex + 1) {
      throw new UsageException("give a FILE or --pid, and at most one FUNCTION");
    }
    String function = operands.size() > functionIndex ? operands.getLast() : null;
    checkOptions(function);
    CodeReader reader =
        listings.applyTo(new CodeReader().sources(symbols.places()).threads(threads.count()));
    files.forEach(reader::dso);
    try (CodeInspector code =
        pid.get() == null
            ? reader.openFile(Path.of(operands.getFirst()))
            : reader.openProcess(pid.get())) {
      FunctionMatches matches = matches(code, function);
      if (isList(function) || all.get()) {
        FunctionListing listing =
            all.get() ? matches.code() : graphs.get() ? matches.tableWithGraphs() : matches.table();
        writeResult(
            console, listings.output.file.get(), listings.format(), listing::write, listing::write);
      } else {
        listings.write(matches.first(), console);
      }
    }
    return Main.DONE;
  }

  private void checkOptions(@Nullable String function) {
    if (size.get() != null
        && (size.get() <= 0 || function == null || !function.matches("0x\\p{XDigit}{1,16}"))) {
      throw new UsageException("--size must be positive, and FUNCTION an address such as 0x1f00");
    }
    if (all.get() && (list.get() || graphs.get())) {
      throw new UsageException("--all shows code, so it does not go with --list or --graphs");
    }
    if (isList(function) && listings.format() == DisassemblyFormat.DOT) {
      throw new UsageException("dot shows graphs, not lists; give a FUNCTION or --all");
    }
  }

  private boolean isList(@Nullable String function) {
    return list.get() || graphs.get() || (function == null && !all.get());
  }

  private FunctionMatches matches(CodeInspector code, @Nullable String function) {
    if (function == null) {
      return code.matchAll();
    }
    return size.get() == null
        ? code.match(function)
        : code.match(Long.parseUnsignedLong(function.substring(2), 16), size.get());
  }
}
