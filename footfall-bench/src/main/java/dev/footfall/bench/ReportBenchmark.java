package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.PerfData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code report} against {@code perf script} and {@code perf report}, on SQLite with call chains.
 */
final class ReportBenchmark implements Benchmark {

  private static final int MILLION = 1_000_000;

  /** At 50 kHz, perf loses most samples on some virtual machines. */
  private static final int HERTZ = 20_000;

  @Override
  public void run(Bench bench) throws IOException {
    Path small = smallRecording(bench);
    Path usual = millionSamples(bench);
    Path large = tenMillionSamples(bench);
    List<Object> folded = List.of(bench.footfall(), "report", "--format", "folded");

    describe(bench, small);
    bench.atMost(
        "seconds for a small recording",
        bench.race(5, entrant("footfall report", folded, small)).getFirst().wall(),
        0.6);

    describe(bench, usual);
    List<Timing> times =
        bench.race(
            3,
            entrant("footfall report --format folded", folded, usual),
            entrant("perf script", "perf", "script", "-i", usual),
            entrant("perf report --stdio", "perf", "report", "--stdio", "-i", usual));
    bench.atLeast("times as fast as perf script", times.get(1).wall() / times.get(0).wall(), 3);
    bench.atLeast("times as fast as perf report", times.get(2).wall() / times.get(0).wall(), 5);

    Path page = bench.work().resolve("report.html");
    times =
        bench.race(
            3,
            entrant("footfall report --format folded", folded, usual),
            entrant(
                "footfall report -o report.html", bench.footfall(), "report", usual, "-o", page));
    bench.atMost(
        "times the seconds of folded stacks, for a page",
        times.get(1).wall() / times.get(0).wall(),
        1.3);
    bench.print("%.2f times their CPU time", times.get(1).cpu() / times.get(0).cpu());
    bench.atMost("megabytes of HTML", Files.size(page) / 1e6, 5);

    describe(bench, large);
    times =
        bench.race(
            1,
            entrant(
                "footfall report --format folded, 512 MB heap",
                "env",
                "FOOTFALL_JAVA_OPTS=-Xmx512m",
                folded,
                large),
            entrant("perf script", "perf", "script", "-i", large));
    bench.atLeast("times as fast as perf script", times.get(1).wall() / times.get(0).wall(), 6);
  }

  static Path sqlite(Bench bench) throws IOException {
    return bench.sqlite("sqlbench-fp", "gcc", "-O2", "-g", "-fno-omit-frame-pointer");
  }

  static Path smallRecording(Bench bench) throws IOException {
    return record(bench, "report-small.data", 20_000);
  }

  static Path tenMillionSamples(Bench bench) throws IOException {
    return record(bench, "report-10m.data", 10 * MILLION);
  }

  static Path millionSamples(Bench bench) throws IOException {
    return record(bench, "report-1m.data", MILLION);
  }

  /** Two processes run until they have used the CPU time that the samples take, and 10% more. */
  private static Path record(Bench bench, String name, int samples) throws IOException {
    Path sqlite = sqlite(bench);
    int secondsEach = Math.ceilDiv(samples + samples / 10, 2 * HERTZ);
    String script =
        "ulimit -t " + secondsEach + "; \"$0\" 100000 1 99999 & \"$0\" 100000 2 99999 & wait";
    return bench.cached(
        name,
        file -> {
          List<Object> options = List.of("-e", "cpu-clock", "-F", HERTZ, "-g", "-m", 8192);
          bench.run("perf", "record", options, "-o", file, "sh", "-c", script, sqlite);
          long recorded = samplesIn(file);
          if (recorded < samples) {
            throw new IOException(
                file + ": perf recorded only " + recorded + " of " + samples + " samples");
          }
        });
  }

  static void describe(Bench bench, Path recording) {
    bench.print("%,d samples", samplesIn(recording));
  }

  private static long samplesIn(Path recording) {
    return PerfData.open(recording, new Diagnostics()).census().samples();
  }
}
