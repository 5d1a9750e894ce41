package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program that is built with and without profiles, trained on one workload and timed on another.
 *
 * @param driver clang's, for the program's language
 * @param sources what a compiler needs besides its flags
 */
record TrainedProgram(
    Bench bench,
    String name,
    String driver,
    List<Object> sources,
    Workload trainedOn,
    Workload timedOn) {

  /** An input, and roughly how often a second it is run, so that runs can be given a length. */
  record Workload(Path input, int roundsPerSecond) {
    List<Object> command(Path binary, double seconds) {
      return List.of(binary, input, Math.max(1, Math.round(seconds * roundsPerSecond)));
    }
  }

  static final List<String> LINES = List.of("-gline-tables-only", "-fdebug-info-for-profiling");

  static TrainedProgram sqlite(Bench bench) {
    Path sources = bench.installed("sqlite");
    return new TrainedProgram(
        bench,
        "sqlite",
        "clang",
        List.of("-I", sources, sources.resolve("sqlite3.c"), bench.fixture("gain/sql-host.c")),
        new Workload(bench.fixture("gain/training.sql"), 36),
        new Workload(bench.fixture("gain/timing.sql"), 50));
  }

  static TrainedProgram lua(Bench bench) throws IOException {
    List<Path> files = filesIn(bench.installed("lua"), ".c");
    return new TrainedProgram(
        bench,
        "lua",
        "clang",
        List.of("-DLUA_USE_POSIX", files.stream().filter(f -> !f.endsWith("luac.c")).toList()),
        new Workload(bench.fixture("gain/training.lua"), 140),
        new Workload(bench.fixture("gain/timing.lua"), 200));
  }

  static TrainedProgram duktape(Bench bench) {
    Path sources = bench.installed("/usr/share/duktape");
    return new TrainedProgram(
        bench,
        "duktape",
        "clang",
        List.of("-I", sources, sources.resolve("duktape.c"), bench.fixture("gain/script-host.c")),
        new Workload(bench.fixture("gain/training.js"), 180),
        new Workload(bench.fixture("gain/timing.js"), 250));
  }

  /** C++. It is compiled as one file, as SQLite and Duktape are. */
  static TrainedProgram libsass(Bench bench) throws IOException {
    Path sources = bench.installed("libsass/src");
    Path whole = bench.work().resolve("libsass-whole.cpp");
    Files.write(
        whole, filesIn(sources, ".cpp").stream().map(file -> "#include \"" + file + '"').toList());
    return new TrainedProgram(
        bench,
        "libsass",
        "clang++",
        List.of(
            List.of("-w", "-I", bench.installed("libsass/include"), whole),
            List.of(bench.fixture("gain/sass-host.cpp"), "-x", "c", sources.resolve("cencode.c"))),
        new Workload(bench.installed("bootstrap/bootstrap.scss"), 5),
        new Workload(bench.installed("bulma/bulma.sass"), 9));
  }

  private static List<Path> filesIn(Path directory, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  List<Object> training(Path binary, double seconds) {
    return trainedOn.command(binary, seconds);
  }

  List<Object> measuring(Path binary, double seconds) {
    return timedOn.command(binary, seconds);
  }

  Path plain() throws IOException {
    return build("plain");
  }

  Path withLines() throws IOException {
    return build("lines", LINES);
  }

  /** Built with the profile of an instrumented build. */
  Path withInstrumentedProfile() throws IOException {
    String stem = "gain-" + name;
    Path counting = build("counting", "-fprofile-generate");
    return bench.cached(
        stem + "-instrumented-pgo",
        file -> {
          bench.run("env", "LLVM_PROFILE_FILE=" + stem + ".profraw", training(counting, 0.4));
          bench.run(llvm("llvm-profdata"), "merge", stem + ".profraw", "-o", stem + ".profdata");
          compile(file, "-fprofile-use=" + stem + ".profdata");
        });
  }

  /** By clang, unless an earlier run has made that variant. */
  Path build(String variant, Object... flags) throws IOException {
    return bench.cached("gain-" + name + "-" + variant, file -> compile(file, flags));
  }

  void compile(Path binary, Object... flags) throws IOException {
    compileWith(List.of(llvm(driver), "-fuse-ld=lld"), binary, flags);
  }

  void compileWith(Object compiler, Path binary, Object... flags) throws IOException {
    bench.run(compiler, "-O2", "-Wl,--build-id", List.of(flags), sources, "-lm", "-o", binary);
  }

  Path llvm(String tool) {
    return bench.installed("llvm22/bin/" + tool);
  }
}
