package dev.footfall.cli;

import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Catalog;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.FileCatalogs;
import dev.footfall.internal.analysis.code.ProcessCatalogs;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.code.ListingFormat;
import dev.footfall.internal.model.code.FunctionRow;
import dev.footfall.internal.symbols.BinaryLocator;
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
    diagnostics.begin("reading code");
    BinaryLocator locator = new BinaryLocator(symbols.paths(), diagnostics);
    if (pid == null) {
      Path file = Path.of(operands.getFirst());
      Catalog catalog = FileCatalogs.open(file, locator, diagnostics);
      writeResult(console, listings.output.file, content(catalog, function));
    } else {
      try (ProcessCatalogs process = new ProcessCatalogs(pid, locator, diagnostics)) {
        writeResult(console, listings.output.file, content(process.snapshot(true), function));
      }
    }
    return Main.DONE;
  }

  private void checkOptions(@Nullable String function) {
    if (size != null && (size <= 0 || function == null || Catalog.addressIn(function) == null)) {
      throw new UsageException("--size must be positive, and FUNCTION an address such as 0x1f00");
    }
    if (all && (list || graphs)) {
      throw new UsageException("--all shows code, so it does not go with --list or --graphs");
    }
    if (isList(function) && listings.format() == ListingFormat.DOT) {
      throw new UsageException("dot shows graphs, not lists; give a FUNCTION or --all");
    }
  }

  private boolean isList(@Nullable String function) {
    return list || graphs || (function == null && !all);
  }

  private OutputFile.Content content(Catalog whole, @Nullable String function) {
    int count = threads.count();
    List<Candidate> matches = matches(whole.within(files), function);
    Disassembler disassembler = listings.disassembler(diagnostics);
    ListingFormat format = listings.format();
    if (isList(function)) {
      List<FunctionRow> rows = disassembler.rows(matches, graphs, count);
      return out -> format.writeList(whole.origin(), rows, out);
    }
    if (all) {
      return out ->
          format.writeAll(
              whole.origin(),
              disassembler.listAll(matches, count),
              listings.withBytes,
              diagnostics,
              out);
    }
    return listings.content(disassembler.list(matches.getFirst()), matches, diagnostics);
  }

  private List<Candidate> matches(Catalog catalog, @Nullable String function) {
    if (function == null) {
      List<Candidate> functions = all || graphs ? catalog.wholeFunctions() : catalog.functions();
      if (functions.isEmpty()) {
        diagnostics.warn(
            catalog.origin()
                + ": no function is known"
                + (files.isEmpty() ? "" : " in those files"));
      }
      return functions;
    }
    Long address = Catalog.addressIn(function);
    return address != null && size != null
        ? List.of(catalog.at(address, size))
        : catalog.find(function);
  }
}
