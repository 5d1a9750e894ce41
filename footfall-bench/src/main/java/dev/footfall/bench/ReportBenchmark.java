package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.PerfData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a page costs beside folded stacks, and the recordings of SQLite with call chains. */
final class ReportBenchmark implements Benchmark {

  private static final int MILLION = 1_000_000;

  /** At 50 kHz, perf loses most samples on some virtual machines. */
  private static final int HERTZ = 20_000;

  @Override
  public void run(Bench bench) throws IOException {
    Path usual = millionSamples(bench);
    List<Object> folded = List.of(bench.footfall(), "report", "--format", "folded");
    Path page = bench.work().resolve("report.html");
    List<Timing> times =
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
  }

  static Path sqlite(Bench bench) throws IOException {
    return bench.sqlite("sqlbench-fp", "gcc", "-O2", "-g", "-fno-omit-frame-pointer");
  }

  static Path fewThousandSamples(Bench bench) throws IOException {
    return record(bench, "report-few.data", 3000, 2000);
  }

  static Path tenMillionSamples(Bench bench) throws IOException {
    return record(bench, "report-10m.data", 10 * MILLION, HERTZ);
  }

  static Path millionSamples(Bench bench) throws IOException {
    return record(bench, "report-1m.data", MILLION, HERTZ);
  }

  static Path anotherMillionSamples(Bench bench) throws IOException {
    return record(bench, "report-1m-again.data", MILLION, HERTZ);
  }

  /** Two processes run until they have used the CPU time that the samples take, and 10% more. */
  private static Path record(Bench bench, String name, int samples, int hertz) throws IOException {
    Path sqlite = sqlite(bench);
    int secondsEach = Math.ceilDiv(samples + samples / 10, 2 * hertz);
    String script =
        "ulimit -t " + secondsEach + "; \"$0\" 100000 1 99999 & \"$0\" 100000 2 99999 & wait";
    return bench.cached(
        name,
        file -> {
          List<Object> options = List.of("-e", "cpu-clock", "-F", hertz, "-g", "-m", 8192);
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
