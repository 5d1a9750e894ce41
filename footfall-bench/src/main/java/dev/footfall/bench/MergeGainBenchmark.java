package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whether a profile merged from many short runs builds as fast a SQLite as one long run's. */
final class MergeGainBenchmark implements Benchmark {
  private static final int RUNS = 20;
  private static final double TRAINING_SECONDS = 5;
  private static final int TRAINING_HERTZ = 350;
  private static final int ROUNDS = 100;
  private static final double ROUND_SECONDS = 0.08;

  /** Builds from two recordings of one kind differ by about this much. */
  private static final double CHANCE = 1.02;

  @Override
  public void run(Bench bench) throws IOException {
    TrainedProgram sqlite = TrainedProgram.sqlite(bench);
    List<Path> builds = List.of(build(sqlite, 1), build(sqlite, RUNS), sqlite.plain());
    List<double[]> rounds =
        BuildRace.run(
            bench,
            ROUNDS,
            builds.stream().map(each -> sqlite.measuring(each, ROUND_SECONDS)).toList());
    bench.print("as a share of the CPU time of the build from one run");
    bench.print("  %d short runs, merged  %s", RUNS, BuildRace.interval(rounds, 1));
    bench.print("  no profile             %s", BuildRace.interval(rounds, 2));
    bench.atMost("time of the build from short runs", BuildRace.ratio(rounds, 1), CHANCE);
  }

  /** The same training time, in so many runs. A single one goes to pgo without a merge. */
  private static Path build(TrainedProgram program, int runs) throws IOException {
    Bench bench = program.bench();
    Path probed = program.build("probed", PgoGainBenchmark.FLAGS);
    return bench.cached(
        "merge-gain-" + runs,
        file -> {
          List<String> inputs = new ArrayList<>();
          for (int run = 0; run < runs; run++) {
            inputs.add(file + "-" + run + ".data");
            bench.run(
                List.of(bench.footfall(), "record", "--branches", "-F", TRAINING_HERTZ),
                List.of(
                    "-o",
                    inputs.getLast(),
                    "--",
                    program.training(probed, TRAINING_SECONDS / runs)));
          }
          String input = runs == 1 ? inputs.getFirst() : file + ".ffm";
          if (runs > 1) {
            bench.run(bench.footfall(), "merge", inputs, "-o", input);
          }
          bench.run(bench.footfall(), "pgo", input, "--binary", probed, "-o", file + ".prof");
          program.compile(file, PgoGainBenchmark.FLAGS, "-fprofile-sample-use=" + file + ".prof");
        });
  }
}
