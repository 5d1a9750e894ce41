package dev.footfall.bench;

import static dev.footfall.bench.Timing.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What {@code record} costs its target, against {@code perf record} with the same options. */
final class RecordBenchmark implements Benchmark {
  private static final int ROUNDS = 25;
  private static final double ALLOWANCE_PERCENT = 2;

  /** Wall seconds. Runs are compared within a round, since a machine's speed drifts. */
  private record Round(double alone, double underPerf, double underFootfall) {
    double percentMore(double seconds) {
      return 100 * (seconds / alone - 1);
    }

    double pointsOverPerf() {
      return percentMore(underFootfall) - percentMore(underPerf);
    }
  }

  @Override
  public void run(Bench bench) throws IOException {
    Path sqlite = UnwindBenchmark.sqlite(bench);
    for (String callGraph : List.of("fp", "dwarf,8192")) {
      List<Object> options =
          List.of(
              "record",
              "-e",
              "cpu-clock",
              "-F",
              1000,
              "--call-graph",
              callGraph,
              "-o",
              "overhead.data",
              "--");
      List<Round> rounds = new ArrayList<>();
      for (int i = 0; i < ROUNDS; i++) {
        rounds.add(
            new Round(
                timeTarget(bench, List.of(), sqlite),
                timeTarget(bench, List.of("perf", options), sqlite),
                timeTarget(bench, List.of(bench.footfall(), options), sqlite)));
      }
      Interval points = Interval.of(rounds, some -> median(some, Round::pointsOverPerf));
      bench.print(
          "%s: %.2f s alone, %+.1f%% under perf, %+.1f%% under footfall; difference %s",
          callGraph,
          median(rounds, Round::alone),
          median(rounds, round -> round.percentMore(round.underPerf())),
          median(rounds, round -> round.percentMore(round.underFootfall())),
          points);
      bench.atMost("points slower than under perf", points.estimate(), ALLOWANCE_PERCENT);
    }
  }

  /** The target's own wall seconds, without the recorder's start and end. */
  private static double timeTarget(Bench bench, List<Object> recorder, Path sqlite)
      throws IOException {
    Path times = bench.work().resolve("overhead.times");
    bench.run(recorder, "time", "-o", times, "-f", "%e", sqlite, 100_000, 1, 4);
    return Double.parseDouble(Files.readString(times).strip());
  }
}
