package dev.footfall.cli;

import dev.footfall.CodeSources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where the code of a recording is found. */
sealed class SourceFlags permits NamingFlags {
  static final Path DEFAULT_INPUT = Path.of("perf.data");

  @Mixin SymbolFlags symbols = new SymbolFlags();

  @Option(
      names = "--kallsyms",
      paramLabel = "FILE",
      description = "A copy of the recorded kernel's /proc/kallsyms.")
  @Nullable Path kallsyms;

  @Option(
      names = "--jit",
      paramLabel = "FILE",
      description = "A JIT dump or perf map to use, instead of looking for one.")
  List<Path> jitFiles = new ArrayList<>();

  @Mixin ThreadsFlag threads = new ThreadsFlag();

  boolean separatesTiers() {
    return false;
  }

  CodeSources places() {
    CodeSources places = symbols.places().jitTiers(separatesTiers());
    jitFiles.forEach(places::jit);
    return kallsyms == null ? places : places.kallsyms(kallsyms);
  }
}
