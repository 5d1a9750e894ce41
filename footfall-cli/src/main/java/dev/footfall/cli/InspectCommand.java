package dev.footfall.cli;

import dev.footfall.inspect.CodeInspector;
import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.DisassemblyFormat;
import dev.footfall.inspect.FunctionListing;
import dev.footfall.inspect.FunctionMatches;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    customSynopsis = "footfall inspect [OPTIONS] (FILE | --pid PID) [FUNCTION]",
    description = "List the functions of a file or a process, or show one's machine code.",
    footer = {
      "  footfall inspect ./server 'Parser::parse*'",
      "  footfall inspect ./server main -o main.html",
      "  footfall inspect --pid 1234 java.lang.String.hashCode"
    })
final class InspectCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE FUNCTION",
      description = "An ELF file or a JIT dump; a function's name, symbol, glob or 0xADDRESS.")
  List<String> operands = new ArrayList<>();

  @Option(
      names = {"-p", "--pid"},
      paramLabel = "PID",
      description = "Read a running process, which may be a JVM.")
  @Nullable Integer pid;

  @Mixin ListingFlags listings = new ListingFlags();

  @Option(names = "--all", description = "Show every function that matches, not the first.")
  boolean all;

  @Option(names = "--list", description = "List the functions that match.")
  boolean list;

  @Option(names = "--graphs", description = "List functions with the size of their graphs.")
  boolean graphs;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      description = "Take so many bytes from FUNCTION, which is an address.")
  @Nullable Long size;

  @Option(
      names = {"-d", "--dsos"},
      split = ",",
      paramLabel = "NAME",
      description = "Only functions from these files; Java's are in [java].")
  List<String> files = new ArrayList<>();

  @Mixin SymbolFlags symbols = new SymbolFlags();
  @Mixin ThreadsFlag threads = new ThreadsFlag();

  @Override
  int run(Console console) {
    int functionIndex = pid == null ? 1 : 0;
    if (operands.size() < functionIndex || operands.size() > functionIndex + 1) {
      throw new UsageException("give a FILE or --pid, and at most one FUNCTION");
    }
    String function = operands.size() > functionIndex ? operands.getLast() : null;
    checkOptions(function);
    CodeReader reader =
        listings.applyTo(new CodeReader().sources(symbols.places()).threads(threads.count()));
    files.forEach(reader::dso);
    try (CodeInspector code =
        pid == null ? reader.openFile(Path.of(operands.getFirst())) : reader.openProcess(pid)) {
      FunctionMatches matches = matches(code, function);
      if (isList(function) || all) {
        FunctionListing listing =
            all ? matches.code() : graphs ? matches.tableWithGraphs() : matches.table();
        writeResult(
            console, listings.output.file, listings.format(), listing::write, listing::write);
      } else {
        listings.write(matches.first(), console);
      }
    }
    return Main.DONE;
  }

  private void checkOptions(@Nullable String function) {
    if (size != null
        && (size <= 0 || function == null || !function.matches("0x\\p{XDigit}{1,16}"))) {
      throw new UsageException("--size must be positive, and FUNCTION an address such as 0x1f00");
    }
    if (all && (list || graphs)) {
      throw new UsageException("--all shows code, so it does not go with --list or --graphs");
    }
    if (isList(function) && listings.format() == DisassemblyFormat.DOT) {
      throw new UsageException("dot shows graphs, not lists; give a FUNCTION or --all");
    }
  }

  private boolean isList(@Nullable String function) {
    return list || graphs || (function == null && !all);
  }

  private FunctionMatches matches(CodeInspector code, @Nullable String function) {
    if (function == null) {
      return code.matchAll();
    }
    return size == null
        ? code.match(function)
        : code.match(Long.parseUnsignedLong(function.substring(2), 16), size);
  }
}
