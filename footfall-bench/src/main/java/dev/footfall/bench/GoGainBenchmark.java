package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What Go's formatter gains from footfall's profiles, beside that of Go's own profiler. */
final class GoGainBenchmark implements Benchmark {
  private static final List<String> BUILDS =
      List.of("no profile", "Go's own pprof", "footfall's call stacks", "footfall's branches");
  private static final int TRAINING_ROUNDS = 15;
  private static final int ROUNDS = 120;

  @Override
  public void run(Bench bench) throws IOException {
    Path sources = bench.installed("go/go/src");
    Path plain = bench.cached("go-gain", file -> build(bench, file, "off"));
    List<Object> training = List.of(plain, sources.resolve("net/http"), TRAINING_ROUNDS);
    List<Object> pgo = List.of(bench.footfall(), "pgo", "--binary", plain);
    Path own = trained(bench, "own", profile -> bench.run(training, profile));
    Path stacks =
        trained(bench, "stacks", profile -> bench.run(pgo, "-o", profile, "--", training));
    Path branches =
        trained(
            bench,
            "branches",
            profile -> {
              String recording = profile + ".data";
              bench.run(
                  bench.footfall(),
                  "record",
                  "--branches",
                  "-F",
                  200,
                  "-o",
                  recording,
                  "--",
                  training);
              bench.run(pgo, recording, "-o", profile);
            });

    List<List<Object>> commands =
        Stream.of(plain, own, stacks, branches)
            .map(build ->
                List.<Object>of("env", "GOMAXPROCS=1", build, sources.resolve("go/printer"), 1))
            .toList();
    List<double[]> rounds = BuildRace.run(bench, ROUNDS, commands);
    for (int i = 1; i < BUILDS.size(); i++) {
      bench.print(
          "%-24s %s of the CPU time with %s",
          BUILDS.get(i), BuildRace.interval(rounds, i), BUILDS.getFirst());
    }
    bench.atMost("with footfall's profile", BuildRace.ratio(rounds, 2), 1);
  }

  private static Path trained(Bench bench, String name, Bench.Recipe training) throws IOException {
    return bench.cached(
        "go-gain-" + name,
        file -> {
          training.make(Path.of(file + ".pgo"));
          build(bench, file, file + ".pgo");
        });
  }

  private static void build(Bench bench, Path binary, String profile) throws IOException {
    bench.run(
        List.of("env", "GOTOOLCHAIN=local", "CGO_ENABLED=0", bench.installed("go/bin/go"), "build"),
        List.of("-C", bench.fixture("gain/format-host"), "-buildvcs=false"),
        List.of("-pgo=" + profile, "-o", binary));
  }
}
