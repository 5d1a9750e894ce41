package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** How many of the bursts that were asked for come from many threads, and from short processes. */
final class BurstRateBenchmark implements Benchmark {
  private static final int HERTZ = 500;
  private static final int CPU_SECONDS = 4;

  private static final List<List<Object>> CROWDS =
      List.of(
          List.of("threads", 1),
          List.of("threads", 4),
          List.of("threads", 16),
          List.of("threads", 64),
          List.of("server", 32),
          List.of("processes", 260));

  @Override
  public void run(Bench bench) throws IOException {
    Path source = bench.fixture("branches/crowd.c");
    Path crowd =
        bench.cached("crowd", file -> bench.run("gcc", "-O2", "-pthread", source, "-o", file));
    for (List<Object> kind : CROWDS) {
      String seconds =
          bench.run(
              List.of(bench.footfall(), "record", "--branches", "-F", HERTZ, "-o", "crowd.data"),
              List.of("--", crowd, kind, CPU_SECONDS));
      long bursts =
          bench
              .run("perf", "script", "-i", "crowd.data", "--hide-call-graph", "-F", "event")
              .lines()
              .filter(line -> line.contains("cpu-clock"))
              .count();
      double asked = HERTZ * Double.parseDouble(seconds.strip());
      bench.atLeast(kind + ", % of the rate", 100 * bursts / asked, 80);
    }
  }
}
