package dev.footfall.cli;

import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Diagnostics;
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

  RecordingReader reader(Diagnostics diagnostics) {
    JitOptions jit = new JitOptions(jitFiles, separatesTiers());
    ReadOptions options = new ReadOptions(symbols.paths(), kallsyms, jit, threads.count());
    options.requirePlaces();
    return new RecordingReader(options, diagnostics);
  }
}
