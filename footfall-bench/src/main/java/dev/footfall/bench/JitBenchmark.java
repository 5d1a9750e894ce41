package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code report} on generated code, as its dump grows. */
final class JitBenchmark implements Benchmark {
  private static final List<String> RECORD =
      List.of("perf", "record", "-q", "-N", "-k", "mono", "-e", "cpu-clock", "-F", "4000", "-g");
  private static final int FUNCTIONS = 200_000;
  private static final int GROWTH = 4;

  /** The directory of a recording of node running TypeScript's compiler, with its dump. */
  static Path typeScriptRecording(Bench bench) throws IOException {
    Path typescript = bench.installed("typescript");
    return record(
        bench,
        "jit-tsc",
        "node",
        "--perf-prof",
        typescript.resolve("tsc.js"),
        List.of("--noEmit", "--lib", "esnext,dom,scripthost", "--target", "esnext"),
        typescript.resolve("typescript.d.ts"));
  }

  @Override
  public void run(Bench bench) throws IOException {
    List<Object> report = List.of(bench.footfall(), "report", "--format", "folded");
    List<Integer> counts = List.of(1, FUNCTIONS, GROWTH * FUNCTIONS);
    Bench.Entrant[] entrants = new Bench.Entrant[counts.size()];
    for (int i = 0; i < entrants.length; i++) {
      Path data = recordMany(bench, counts.get(i)).resolve("perf.data");
      entrants[i] =
          entrant("footfall report, functions in the dump: " + counts.get(i), report, data);
    }
    List<Timing> times = bench.race(3, entrants);
    double extra = times.get(1).wall() - times.get(0).wall();
    bench.atMost("seconds more for 200,000 functions", extra, 2);
    bench.atMost(
        "cost of a function at 800,000, over that at 200,000",
        (times.get(2).wall() - times.get(0).wall()) / (GROWTH * extra),
        1.25);
  }

  static Path dump(Bench bench, int functions) throws IOException {
    try (Stream<Path> files = Files.list(recordMany(bench, functions))) {
      return files.filter(file -> file.toString().endsWith(".dump")).findFirst().orElseThrow();
    }
  }

  private static Path recordMany(Bench bench, int functions) throws IOException {
    Path program =
        bench.cached(
            "jit-many", file -> bench.run("gcc", "-O2", bench.fixture("jit/many.c"), "-o", file));
    return record(bench, "jit-many-" + functions, program, functions);
  }

  /** Records in a directory of its own, where the dump goes too. */
  private static Path record(Bench bench, String name, Object... command) throws IOException {
    return bench.cached(
        name,
        directory ->
            bench.run("env", "-C", Files.createDirectories(directory), RECORD, List.of(command)));
  }
}
