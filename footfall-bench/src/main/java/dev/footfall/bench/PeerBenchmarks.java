package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Everyday commands, each beside the peer that does the same work. */
final class PeerBenchmarks {
  /** Shorter runs are noisier, and get more rounds. */
  private static final int SHORT_ROUNDS = 15;

  private static final int ROUNDS = 3;
  private static final String HOT_IN_SQLITE = "sqlite3VdbeExec";
  private static final String IN_LIBJVM = "JVM_IHashCode";

  /** perf inject also copies every file that it writes into the build-id cache. */
  private static final String INJECT_AND_SCRIPT =
      "cd \"$0\" && export PERF_BUILDID_DIR=$PWD/cache"
          + " && perf --buildid-dir cache inject --jit -i perf.data -o injected.data"
          + " && perf --buildid-dir cache script -i injected.data";

  private static final String REMOVE_INJECTED =
      "cd \"$0\" && find . -name 'jitted-*.so' -prune -exec rm -r {} + && rm -r cache injected.data";

  private PeerBenchmarks() {}

  static void folded(Bench bench) throws IOException {
    Path recording = ReportBenchmark.millionSamples(bench);
    ReportBenchmark.describe(bench, recording);
    List<Timing> times =
        bench.race(
            ROUNDS,
            ours(bench, "report --format folded", recording),
            ours(bench, "script", recording),
            entrant("perf script", "perf", "script", "-i", recording),
            samply(bench, recording));
    bench.timesAsFast("folded stacks, against perf script", times.get(0), times.get(2), 7);
    bench.timesAsFast("folded stacks, against samply", times.get(0), times.get(3), 4);
    bench.timesAsFast("script, against perf script", times.get(1), times.get(2), 2);
  }

  static void smallReport(Bench bench) throws IOException {
    Path recording = ReportBenchmark.fewThousandSamples(bench);
    ReportBenchmark.describe(bench, recording);
    duel(
        bench,
        SHORT_ROUNDS,
        0.4,
        ours(bench, "report", recording),
        entrant("perf report --stdio", "perf", "report", "--stdio", "-i", recording));
  }

  static void copiedStacks(Bench bench) throws IOException {
    Path recording = UnwindBenchmark.usualRecording(bench);
    ReportBenchmark.describe(bench, recording);
    duel(bench, 2 * ROUNDS, 1, ours(bench, "report", recording), samply(bench, recording));
  }

  static void node(Bench bench) throws IOException {
    Path directory = JitBenchmark.typeScriptRecording(bench);
    Path recording = directory.resolve("perf.data");
    ReportBenchmark.describe(bench, recording);
    duel(
        bench,
        ROUNDS,
        4,
        ours(bench, "report --format folded", recording),
        entrant("perf inject --jit, then perf script", "sh", "-c", INJECT_AND_SCRIPT, directory),
        entrant("(removing its files, not counted)", "sh", "-c", REMOVE_INJECTED, directory));
  }

  static void pgo(Bench bench) throws IOException {
    Path text = PgoBenchmark.usualText(bench);
    Path sqlite = PgoBenchmark.sqlite(bench);
    List<Timing> times =
        PgoBenchmark.race(
            bench, ROUNDS, "300 MB of text", "--binary", sqlite, "--perfscript", text);
    bench.timesAsFast("against llvm-profgen", times.get(0), times.get(1), 5);
  }

  static void diff(Bench bench) throws IOException {
    Path before = ReportBenchmark.millionSamples(bench);
    Path after = ReportBenchmark.anotherMillionSamples(bench);
    duel(
        bench,
        2 * ROUNDS,
        1.5,
        ours(bench, "diff", before, after),
        entrant("perf diff", "perf", "diff", before, after));
  }

  static void annotate(Bench bench) throws IOException {
    for (Path recording :
        List.of(ReportBenchmark.millionSamples(bench), ReportBenchmark.fewThousandSamples(bench))) {
      ReportBenchmark.describe(bench, recording);
      duel(
          bench,
          2 * ROUNDS,
          1.5,
          ours(bench, "annotate", recording, HOT_IN_SQLITE),
          entrant(
              "perf annotate --stdio",
              List.of("perf", "annotate", "--stdio", "-i", recording, "-s", HOT_IN_SQLITE)));
    }
  }

  /** This JDK's libjvm.so has only symbols. With JDK 17's, footfall also shows lines. */
  static void inspect(Bench bench) throws IOException {
    Path bare = Path.of(System.getProperty("java.home"), "lib", "server", "libjvm.so");
    for (Path library : List.of(bare, PgoBenchmark.LIBJVM)) {
      bench.print("%s", library);
      List<Timing> times =
          bench.race(
              ROUNDS,
              ours(bench, "inspect --all --no-source", library),
              ours(bench, "inspect --graphs", library),
              entrant("objdump -d", "objdump", "-d", library));
      bench.timesAsFast("listings, against objdump", times.get(0), times.get(2), 1.5);
      bench.timesAsFast("graphs, against objdump", times.get(1), times.get(2), 2);
    }
    duel(
        bench,
        1,
        1.5,
        ours(bench, "inspect --all --no-source", PgoBenchmark.LIBJVM),
        entrant(
            "objdump -d -l --inlines", "objdump", "-d", "-l", "--inlines", PgoBenchmark.LIBJVM));
  }

  static void probe(Bench bench) throws IOException {
    duel(
        bench,
        ROUNDS,
        2,
        ours(bench, "probe --print", PgoBenchmark.LIBJVM, IN_LIBJVM),
        entrant("perf probe -D", "perf", "probe", "-x", PgoBenchmark.LIBJVM, "-D", IN_LIBJVM));
  }

  /** Races footfall, its peer, and any commands that clean up after them. */
  private static void duel(Bench bench, int rounds, double target, Bench.Entrant... entrants)
      throws IOException {
    List<Timing> times = bench.race(rounds, entrants);
    bench.timesAsFast("against " + entrants[1].label(), times.get(0), times.get(1), target);
  }

  private static Bench.Entrant ours(Bench bench, String words, Object... operands) {
    return entrant(
        "footfall " + words, bench.footfall(), List.of(words.split(" ", -1)), List.of(operands));
  }

  private static Bench.Entrant samply(Bench bench, Path recording) {
    return entrant(
        "samply import, which names nothing",
        bench.installed("samply/bin/samply"),
        List.of("import", "--save-only", "-o", "samply.json", recording));
  }
}
