package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How many of SQLite's copied stacks unwind whole, with no frame pointers. */
final class UnwindBenchmark implements Benchmark {
  static Path sqlite(Bench bench) throws IOException {
    return bench.sqlite("sqlbench-no-fp", "gcc", "-O2", "-g", "-fomit-frame-pointer");
  }

  static Path usualRecording(Bench bench) throws IOException {
    return record(bench, "unwind.data", 5);
  }

  /** Each second of SQLite makes 80 MB. */
  static Path record(Bench bench, String name, int seconds) throws IOException {
    Path sqlite = sqlite(bench);
    String script = "ulimit -t " + seconds + "; \"$0\" 100000 1 99999; true";
    return bench.cached(
        name,
        file ->
            bench.run(
                List.of("perf", "record", "-e", "cpu-clock", "-F", 10_000, "-m", 8192),
                List.of("--call-graph", "dwarf", "-o", file),
                List.of("sh", "-c", script, sqlite)));
  }

  @Override
  public void run(Bench bench) throws IOException {
    Path recording = usualRecording(bench);
    bench.print("%,d MB", Files.size(recording) / 1_000_000);
    bench.atLeast(
        "percent of SQLite's samples that reach main", reachingMain(bench, recording), 99);
  }

  private static double reachingMain(Bench bench, Path recording) throws IOException {
    String folded =
        bench.run(
            bench.footfall(), "report", "--format", "folded", "--weight", "samples", recording);
    double all = 0;
    double reaching = 0;
    for (String line : folded.lines().filter(stack -> stack.startsWith("sqlbench")).toList()) {
      long samples = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
      all += samples;
      reaching += line.contains(";main;") || line.contains(";main ") ? samples : 0;
    }
    return 100 * reaching / all;
  }
}
