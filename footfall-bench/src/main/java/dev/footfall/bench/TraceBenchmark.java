package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code trace} against libipt's block decoder and {@code perf script}, on 100 MB of packets.
 *
 * <p>Tracing under qemu takes minutes for each few megabytes, so a trace is one run repeated. The
 * peers are slow and steady: libipt is timed once, and perf on a tenth of the repeats.
 */
final class TraceBenchmark implements Benchmark {
  static final long SIZE = 100_000_000;
  private static final long SIZE_FOR_PERF = SIZE / 10;
  private static final int ROUNDS = 3;
  private static final List<String> STATIC = List.of("gcc", "-O2", "-static", "-no-pie");

  /** A program and the trace of one run of it. */
  record Workload(Path program, Path run) {
    /** The run, repeated until it has {@code size} bytes or more. */
    Path trace(Bench bench, long size) throws IOException {
      return bench.cached(
          program.getFileName() + "-" + size + ".pt",
          file -> {
            try (OutputStream out = Files.newOutputStream(file)) {
              for (long written = 0; written < size; ) {
                written += Files.copy(run, out);
              }
            }
          });
    }

    Path recording(Bench bench, long size) throws IOException {
      Path trace = trace(bench, size);
      Path wrapper = bench.fixture("pt/wrap-perf-data.py");
      return bench.cached(
          trace.getFileName() + ".data",
          file -> bench.run("python3", wrapper, trace, program, file));
    }
  }

  @Override
  public void run(Bench bench) throws IOException {
    Path libipt = build(bench, "libipt-count", List.of("gcc", "-O2"), "pt/libipt-count.c", "-lipt");
    Path branchy = build(bench, "pt-branchy", STATIC, "pt/branchy.c");
    Path zlib = build(bench, "pt-zlib", STATIC, "pt/deflate.c", "-lz");
    Workload queries = queries(bench);
    for (Workload each : List.of(traced(bench, branchy, 200), traced(bench, zlib, 32), queries)) {
      counts(bench, libipt, each.program, each.trace(bench, SIZE));
    }
    report(bench, queries.recording(bench, SIZE));
    timeline(bench, queries.recording(bench, SIZE), queries.recording(bench, SIZE_FOR_PERF));
  }

  static Workload queries(Bench bench) throws IOException {
    Path sqlite = build(bench, "pt-sqlite", STATIC, "sqlite/sqlbench.c", "-lsqlite3", "-lm");
    return traced(bench, sqlite, 200, 1, 1);
  }

  private static void counts(Bench bench, Path libipt, Path program, Path trace)
      throws IOException {
    List<Object> counts =
        List.of(
            bench.footfall(), "trace", trace, "--elf", program, "--format", "counts", "--threads");
    bench.print("%s", program.getFileName());
    Timing peer = bench.race(1, entrant("libipt, blocks", libipt, trace, program)).getFirst();
    List<Timing> ours =
        bench.race(
            ROUNDS,
            entrant("footfall trace --format counts --threads 1", counts, 1),
            entrant("footfall trace --format counts --threads 2", counts, 2));
    bench.timesAsFast("one thread", ours.get(0), peer, 8);
    bench.timesAsFast("two threads", ours.get(1), peer, 14);
  }

  private static void report(Bench bench, Path recording) throws IOException {
    List<Timing> times =
        bench.race(
            ROUNDS,
            entrant(
                "footfall trace --format counts",
                bench.footfall(),
                "trace",
                recording,
                "--format",
                "counts"),
            entrant("footfall report", bench.footfall(), "report", recording));
    bench.atMost("report's time over that of counts", times.get(1).wall() / times.get(0).wall(), 3);
  }

  private static void timeline(Bench bench, Path whole, Path part) throws IOException {
    List<Object> script = List.of("perf", "script", "--itrace=cr", "-i", part);
    List<Object> timeline = List.of(bench.footfall(), "trace", whole, "--format", "perfetto");
    Timing peer = bench.race(1, entrant("perf script --itrace=cr, on a part", script)).getFirst();
    double scaled = peer.wall() * Files.size(whole) / Files.size(part);
    bench.print("perf script, scaled to the whole: %.1f s wall", scaled);
    Timing ours =
        bench.race(ROUNDS, entrant("footfall trace --format perfetto", timeline)).getFirst();
    bench.atLeast("times as fast as perf script", scaled / ours.wall(), 10);
  }

  private static Path build(
      Bench bench, String name, List<String> compiler, String source, String... libraries)
      throws IOException {
    return bench.cached(
        name, file -> bench.run(compiler, bench.fixture(source), List.of(libraries), "-o", file));
  }

  private static Workload traced(Bench bench, Path program, Object... arguments)
      throws IOException {
    Path maker = build(bench, "make-trace", List.of("gcc", "-O2"), "pt/make-trace.c", "-lZydis");
    Path run =
        bench.cached(
            program.getFileName() + ".pt",
            file -> bench.run(maker, file, program, List.of(arguments)));
    return new Workload(program, run);
  }
}
