package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code trace} against libipt's block decoder and {@code perf script}, on 100 MB of packets. */
final class TraceBenchmark implements Benchmark {
  private static final long SIZE = 100_000_000;
  private static final List<String> STATIC = List.of("gcc", "-O2", "-static", "-no-pie");

  @Override
  public void run(Bench bench) throws IOException {
    Path libipt = build(bench, "libipt-count", List.of("gcc", "-O2"), "pt/libipt-count.c", "-lipt");
    Path branchy = build(bench, "pt-branchy", STATIC, "pt/branchy.c");
    Path zlib = build(bench, "pt-zlib", STATIC, "pt/deflate.c", "-lz");
    Path sqlite = build(bench, "pt-sqlite", STATIC, "sqlite/sqlbench.c", "-lsqlite3", "-lm");
    counts(bench, libipt, branchy, trace(bench, branchy, 200));
    counts(bench, libipt, zlib, trace(bench, zlib, 32));
    Path trace = trace(bench, sqlite, 200, 1, 1);
    counts(bench, libipt, sqlite, trace);
    timeline(bench, sqlite, trace);
  }

  private static void counts(Bench bench, Path libipt, Path program, Path trace)
      throws IOException {
    List<Object> counts =
        List.of(
            bench.footfall(), "trace", trace, "--elf", program, "--format", "counts", "--threads");
    bench.print("%s", program.getFileName());
    List<Timing> times =
        bench.race(
            3,
            entrant("libipt, blocks", libipt, trace, program),
            entrant("footfall trace --format counts --threads 1", counts, 1),
            entrant("footfall trace --format counts --threads 2", counts, 2));
    bench.atLeast("times as fast, one thread", times.get(0).wall() / times.get(1).wall(), 4);
    bench.atLeast("times as fast, two threads", times.get(0).wall() / times.get(2).wall(), 6);
  }

  private static void timeline(Bench bench, Path program, Path trace) throws IOException {
    Path wrapper = bench.fixture("pt/wrap-perf-data.py");
    Path recording =
        bench.cached("pt-sqlite.data", file -> bench.run("python3", wrapper, trace, program, file));
    List<Timing> times =
        bench.race(
            1,
            entrant("perf script --itrace=cr", "perf", "script", "-i", recording, "--itrace=cr"),
            entrant(
                "footfall trace --format perfetto",
                bench.footfall(),
                "trace",
                recording,
                "--format",
                "perfetto"));
    bench.atLeast("times as fast as perf script", times.get(0).wall() / times.get(1).wall(), 10);
  }

  private static Path build(
      Bench bench, String name, List<String> compiler, String source, String... libraries)
      throws IOException {
    return bench.cached(
        name, file -> bench.run(compiler, bench.fixture(source), List.of(libraries), "-o", file));
  }

  /** Tracing under qemu takes minutes for each few megabytes, so one run is repeated. */
  private static Path trace(Bench bench, Path program, Object... arguments) throws IOException {
    Path maker = build(bench, "make-trace", List.of("gcc", "-O2"), "pt/make-trace.c", "-lZydis");
    return bench.cached(
        program.getFileName() + ".pt",
        file -> {
          bench.run(maker, file, program, List.of(arguments));
          byte[] once = Files.readAllBytes(file);
          try (OutputStream out = Files.newOutputStream(file)) {
            for (long size = 0; size < SIZE; size += once.length) {
              out.write(once);
            }
          }
        });
  }
}
