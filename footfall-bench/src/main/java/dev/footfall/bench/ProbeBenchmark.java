package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * What counting and timing a call cost against bpftrace, and what recording a hit with an argument
 * and a stack costs against {@code perf record}.
 */
final class ProbeBenchmark implements Benchmark {
  private static final int HITS = 1_000_000;
  private static final int CALLS = 1_000_000;
  private static final int ROUNDS = 3;
  private static final double MICROSECONDS = 1e6;

  @Override
  public void run(Bench bench) throws IOException {
    Path pushes = build(bench, "push", "-O0", "-fcf-protection=none");
    Path marked = build(bench, "endbr", "-O0", "-fcf-protection=full");
    Path leaf = build(bench, "leaf", "-O2", "-fcf-protection=none");
    List<String> oneCore = List.of("taskset", "-c", "0");
    compare(bench, "count, push", pushes, false, List.of(), CALLS);
    compare(bench, "count, push, one core", pushes, false, oneCore, CALLS);
    compare(bench, "count, endbr64", marked, false, List.of(), CALLS / 4);
    compare(bench, "latency, push", pushes, true, List.of(), CALLS);
    compare(bench, "latency, push, one core", pushes, true, oneCore, CALLS);
    compare(bench, "latency, endbr64", marked, true, List.of(), CALLS / 4);
    compare(bench, "latency, leaf", leaf, true, List.of(), CALLS / 4);
    record(bench, pushes);
  }

  private static Path build(Bench bench, String name, String... flags) throws IOException {
    return bench.cached(
        "probe-calls-" + name,
        file -> bench.run("gcc", List.of(flags), bench.fixture("probes/hot.c"), "-o", file));
  }

  /** The program times its own loop, which leaves out how long each tool takes to start and end. */
  private static void compare(
      Bench bench, String what, Path program, boolean isTimed, List<String> prefix, int calls)
      throws IOException {
    String entry = "uprobe:" + program + ":hit /pid == cpid/ ";
    String script =
        isTimed
            ? entry
                + "{ @start[tid] = nsecs; } uretprobe:"
                + program
                + ":hit /@start[tid]/ { @ns = hist(nsecs - @start[tid]); delete(@start[tid]); }"
            : entry + "{ @hits = count(); }";
    List<String> flags = isTimed ? List.of("--latency") : List.of();
    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      ours[round] =
          perCall(
              bench.run(
                  prefix, bench.footfall(), "probe", program, "hit", flags, "--", program, calls));
      theirs[round] =
          perCall(bench.run(prefix, "bpftrace", "-e", script, "-c", program + " " + calls));
    }
    Arrays.sort(ours);
    Arrays.sort(theirs);
    bench.print(
        "%s: %.2f us a call, and with bpftrace %.2f us",
        what, ours[ROUNDS / 2], theirs[ROUNDS / 2]);
    bench.atMost(
        what + ", over bpftrace's cost", ours[ROUNDS / 2] / theirs[ROUNDS / 2], isTimed ? 1.5 : 1);
  }

  private static double perCall(String output) {
    return Double.parseDouble(output.split("microseconds a call: ", -1)[1].split("\\s", -1)[0]);
  }

  /**
   * The function starts with a push, which the kernel emulates: the recorder's share is largest.
   */
  private static void record(Bench bench, Path program) throws IOException {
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
              entrant("perf record -g, a million hits", perf, HITS),
              entrant(
                  "footfall probe -o, auto, a million hits",
                  probe,
                  "-o",
                  "probe-auto.data",
                  "--",
                  program,
                  HITS));
    } finally {
      bench.run(bench.footfall(), "probe", "--remove", name);
    }
    double ourCost = (times.get(2).wall() - times.get(0).wall()) * MICROSECONDS / HITS;
    double perfCost = (times.get(3).wall() - times.get(1).wall()) * MICROSECONDS / HITS;
    bench.print("a hit: %.2f us, and with perf %.2f us", ourCost, perfCost);
    bench.atMost("cost of a hit, over perf's", ourCost / perfCost, 1.1);
    for (String recording : List.of("probe-ours.data", "probe-auto.data")) {
      String info = bench.run(bench.footfall(), "info", "--json", recording);
      bench.atLeast(
          "hits in the last " + recording,
          Double.parseDouble(info.split("\"samples\"\\D*", -1)[1].split("\\D", -1)[0]),
          HITS);
    }
  }
}
