package dev.footfall.cli;

import dev.footfall.CodeSources;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that say where the code of a recording is found. */
sealed class SourceFlags extends FlagGroup permits NamingFlags {
  static final Path DEFAULT_INPUT = Path.of("perf.data");

  final SymbolFlags symbols = include(new SymbolFlags());

  final Flag<@Nullable Path> kallsyms =
      option("--kallsyms")
          .label("FILE")
          .help("A copy of the recorded kernel's /proc/kallsyms.")
          .value(Path.class);

  final List<Path> jitFiles =
      option("--jit")
          .label("FILE")
          .help("A JIT dump or perf map to use, instead of looking for one.")
          .list(Path.class);

  final ThreadsFlag threads = include(new ThreadsFlag());

  boolean separatesTiers() {
    return false;
  }

  CodeSources places() {
    CodeSources places = symbols.places().jitTiers(separatesTiers());
    jitFiles.forEach(places::jit);
    return kallsyms.get() == null ? places : places.kallsyms(kallsyms.get());
  }
}
