package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A program that is built with and without profiles.
 *
 * @param sources what the compiler needs besides its flags
 * @param arguments those before the seed and the number of rounds
 * @param roundsPerSecond roughly, so that runs can be given a length
 */
record TrainedProgram(
    Bench bench, String name, List<Object> sources, List<Object> arguments, int roundsPerSecond) {
  private static final int TRAINING_SEED = 1;
  private static final int MEASURING_SEED = 2;

  static TrainedProgram sqlite(Bench bench) {
    Path sources = bench.installed("sqlite");
    List<Object> files =
        List.of("-I", sources, sources.resolve("sqlite3.c"), bench.fixture("sqlite/sqlbench.c"));
    return new TrainedProgram(bench, "sqlite", files, List.of(20_000), 7);
  }

  static TrainedProgram duktape(Bench bench) {
    Path sources = bench.installed("/usr/share/duktape");
    List<Object> files =
        List.of("-I", sources, sources.resolve("duktape.c"), bench.fixture("gain/script-host.c"));
    return new TrainedProgram(
        bench, "duktape", files, List.of(bench.fixture("gain/training.js")), 75);
  }

  List<Object> training(Path binary, double seconds) {
    return List.of(binary, arguments, TRAINING_SEED, rounds(seconds));
  }

  List<Object> measuring(Path binary, double seconds) {
    return List.of(binary, arguments, MEASURING_SEED, rounds(seconds));
  }

  Path plain() throws IOException {
    return bench.cached(name + "-plain", this::compile);
  }

  /** Built with the profile of an instrumented build. */
  Path withInstrumentedProfile() throws IOException {
    Path counting =
        bench.cached(name + "-instrumented", file -> compile(file, "-fprofile-generate"));
    return bench.cached(
        name + "-instrumented-pgo",
        file -> {
          bench.run("env", "LLVM_PROFILE_FILE=" + name + ".profraw", training(counting, 0.4));
          bench.run(llvm("llvm-profdata"), "merge", name + ".profraw", "-o", name + ".profdata");
          compile(file, "-fprofile-use=" + name + ".profdata");
        });
  }

  void compile(Path binary, Object... flags) throws IOException {
    bench.run(
        llvm("clang"),
        List.of("-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-fuse-ld=lld"),
        "-Wl,--emit-relocs,--build-id",
        List.of(flags),
        sources,
        List.of("-lm", "-o", binary));
  }

  Path llvm(String tool) {
    return bench.installed("llvm22/bin/" + tool);
  }

  private long rounds(double seconds) {
    return Math.max(1, Math.round(seconds * roundsPerSecond));
  }
}
