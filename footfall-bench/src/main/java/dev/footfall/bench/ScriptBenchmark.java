package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code script} against {@code perf script}, on a million samples of SQLite with call chains. */
final class ScriptBenchmark implements Benchmark {
  @Override
  public void run(Bench bench) throws IOException {
    Path recording = ReportBenchmark.millionSamples(bench);
    ReportBenchmark.describe(bench, recording);
    List<Timing> times =
        bench.race(
            5,
            entrant("footfall script", bench.footfall(), "script", recording),
            entrant("perf script", "perf", "script", "-i", recording));
    bench.atLeast("times as fast as perf script", times.get(1).wall() / times.get(0).wall(), 2);
  }
}
