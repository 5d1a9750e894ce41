package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What a hit costs when it is recorded with an argument and a stack, against {@code perf record}.
 */
final class ProbeBenchmark implements Benchmark {
  private static final int HITS = 1_000_000;
  private static final double MICROSECONDS = 1e6;

  /**
   * The function starts with a push, which the kernel emulates: the recorder's share is largest.
   */
  @Override
  public void run(Bench bench) throws IOException {
    Path program =
        bench.cached(
            "probe-hot",
            file ->
                bench.run(
                    "gcc",
                    "-O0",
                    "-fcf-protection=none",
                    bench.fixture("probes/hot.c"),
                    "-o",
                    file));
    String name = "bench_" + ProcessHandle.current().pid();
    List<Object> probe = List.of(bench.footfall(), "probe", program, name + "=hit $arg1");
    // The same work as perf -g.
    List<Object> ours =
        List.of(probe, "--call-graph", "fp", "-o", "probe-ours.data", "--", program);
    List<Object> perf =
        List.of(
            "perf",
            "record",
            "-q",
            "-N",
            // Otherwise perf ends only at a whole second, which hides what the hits cost.
            "--no-bpf-event",
            "-g",
            "-m",
            "16M",
            "-e",
            "footfall:" + name,
            "-o",
            "probe-perf.data",
            program);
    bench.run(probe, "--keep");
    List<Timing> times;
    try {
      times =
          bench.race(
              3,
              entrant("footfall probe -o, no hits", ours, 0),
              entrant("perf record -g, no hits", perf, 0),
              entrant("footfall probe -o, a million hits", ours, HITS),
              entrant("perf record -g, a million hits", perf, HITS));
    } finally {
      bench.run(bench.footfall(), "probe", "--remove", name);
    }
    double ourCost = (times.get(2).wall() - times.get(0).wall()) * MICROSECONDS / HITS;
    double perfCost = (times.get(3).wall() - times.get(1).wall()) * MICROSECONDS / HITS;
    bench.print("a hit: %.2f us, and with perf %.2f us", ourCost, perfCost);
    bench.atMost("cost of a hit, over perf's", ourCost / perfCost, 1.1);
    String info = bench.run(bench.footfall(), "info", "--json", "probe-ours.data");
    bench.atLeast(
        "hits in the last recording",
        Double.parseDouble(info.split("\"samples\"\\D*", -1)[1].split("\\D", -1)[0]),
        HITS);
  }
}
