package dev.footfall.cli;

import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the code of a recording is found. */
final class SourceFlags {
  static final Path DEFAULT_INPUT = Path.of("perf.data");

  @Option(
      names = "--symfs",
      paramLabel = "DIR",
      description = "A copy of the recorded machine's file system.")
  @Nullable Path symfs;

  @Option(
      names = "--symbol-dir",
      paramLabel = "DIR",
      description = "Also look here for binaries and debug files.")
  List<Path> symbolDirs = new ArrayList<>();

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

  @Option(names = "--jit-tiers", description = "Keep the compilations of a JIT's function apart.")
  boolean jitTiers;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Work on N threads (default: one for each core).")
  int threads = Parallel.defaultThreads();

  SymbolPaths symbolPaths() {
    SymbolPaths paths = new SymbolPaths(symfs, symbolDirs);
    paths.requireDirectories();
    return paths;
  }

  RecordingReader reader(Diagnostics diagnostics) {
    if (threads < 1) {
      throw new UsageException("--threads must be at least 1");
    }
    ReadOptions options =
        new ReadOptions(symbolPaths(), kallsyms, new JitOptions(jitFiles, jitTiers), threads);
    options.requirePlaces();
    return new RecordingReader(options, diagnostics);
  }
}
