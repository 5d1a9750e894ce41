package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What {@code record} costs its target, against {@code perf record} with the same options. */
final class RecordBenchmark implements Benchmark {
  private static final int ROUNDS = 7;
  private static final double ALLOWANCE_PERCENT = 2;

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
      List<List<Object>> recorders =
          List.of(List.of(), List.of("perf", options), List.of(bench.footfall(), options));
      List<List<Timing>> runs = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < recorders.size(); i++) {
          runs.get(i).add(timeTarget(bench, recorders.get(i), sqlite));
        }
      }
      double alone = Timing.median(runs.get(0)).wall();
      double underPerf = 100 * (Timing.median(runs.get(1)).wall() / alone - 1);
      double underUs = 100 * (Timing.median(runs.get(2)).wall() / alone - 1);
      bench.print(
          "%s: %.2f s alone, %+.1f%% under perf, %+.1f%% under footfall",
          callGraph, alone, underPerf, underUs);
      bench.atMost("points slower than under perf", underUs - underPerf, ALLOWANCE_PERCENT);
    }
    bench.race(
        5,
        entrant("footfall record true", bench.footfall(), "record", "-o", "overhead.data", "true"),
        entrant("perf record true", "perf", "record", "-o", "overhead.data", "true"));
  }

  /** The target's own times, without the recorder's start and end. */
  private static Timing timeTarget(Bench bench, List<Object> recorder, Path sqlite)
      throws IOException {
    Path times = bench.work().resolve("overhead.times");
    bench.run(recorder, "time", "-o", times, "-f", "%e %U %S", sqlite, 100_000, 1, 4);
    String[] fields = Files.readString(times).strip().split(" ", -1);
    double cpu = Double.parseDouble(fields[1]) + Double.parseDouble(fields[2]);
    return new Timing(Double.parseDouble(fields[0]), cpu, 0, 0);
  }
}
