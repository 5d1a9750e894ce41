package dev.footfall.bench;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.merge.ProfileMerger;
import dev.footfall.merge.SourceReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** {@code merge} on many inputs, beside {@code pprof -proto} and {@code llvm-profdata merge}. */
final class MergeBenchmarks {
  private static final int RECORDINGS = 10_000;
  private static final int SAMPLES_IN_EACH = 500;
  private static final int RACED = 2000;
  private static final int RACED_WITH_BRANCHES = 500;
  private static final double SHARE_OF_BURSTS = 0.05;

  /** Converting all would take too long, and the peers do not notice that one comes again. */
  private static final int CONVERTED = 20;

  private static final double LINEAR = 1.2;

  /** Writes one of many files. */
  private interface Maker {
    void make(int number, Path file) throws IOException;
  }

  private MergeBenchmarks() {}

  static void scale(Bench bench) throws IOException {
    List<String> all = recordings(bench);
    List<Timing> times =
        bench.race(
            1,
            Bench.entrant("1,000 recordings", merge(bench, all.subList(0, RECORDINGS / 10))),
            Bench.entrant("10,000 recordings", merge(bench, all)));
    bench.print("the merged file has %,d bytes", Files.size(bench.work().resolve("merged.ffm")));
    bench.atMost(
        "CPU time for each, at ten times as many",
        times.get(1).cpu() / times.get(0).cpu() / 10,
        LINEAR);
  }

  static void pprof(Bench bench) throws IOException {
    List<String> recordings = recordings(bench).subList(0, RACED);
    List<String> converted =
        files(
            bench,
            "fleet-converted",
            CONVERTED,
            (number, file) ->
                bench.run(
                    bench.footfall(),
                    "report",
                    recordings.get(number),
                    "--format",
                    "pprof",
                    "-o",
                    file));
    List<String> profiles =
        files(
            bench,
            "fleet-pprof",
            RACED,
            (number, file) ->
                copyWithOwnDuration(
                    bench.work().resolve(converted.get(number % CONVERTED)), number, file));
    List<Timing> times =
        bench.race(
            1,
            Bench.entrant(
                "pprof -proto, 2,000 profiles",
                bench.installed("pprof/pprof"),
                "-symbolize=none",
                "-proto",
                "-output",
                "merged.pb.gz",
                profiles),
            Bench.entrant("footfall merge, the same profiles", merge(bench, profiles)),
            Bench.entrant("footfall merge, as many recordings", merge(bench, recordings)));
    bench.timesAsFast("on profiles", times.get(1), times.get(0), 2);
    bench.timesAsFast("on recordings", times.get(2), times.get(0), 2);
  }

  /** Each tool adds up what every machine has already counted, in its own format. */
  static void llvm(Bench bench) throws IOException {
    TrainedProgram sqlite = TrainedProgram.sqlite(bench);
    Path binary = sqlite.build("probed", PgoGainBenchmark.FLAGS);
    MadeUpFleet fleet =
        new MadeUpFleet(
            bench,
            "fleet-branches",
            "--branches",
            "-F",
            350,
            "--",
            quietly(sqlite.training(binary, 5)));
    List<String> recordings =
        files(
            bench,
            "fleet-branches",
            RACED_WITH_BRANCHES,
            (number, file) -> fleet.write(number, SHARE_OF_BURSTS, file));
    SourceReader reader = new ProfileMerger().open();
    List<String> counted =
        files(
            bench,
            "fleet-counted",
            RACED_WITH_BRANCHES,
            (number, file) ->
                reader.read(bench.work().resolve(recordings.get(number))).write(file));
    List<String> converted =
        files(
            bench,
            "fleet-llvm",
            CONVERTED,
            (number, file) ->
                bench.run(
                    bench.footfall(),
                    "pgo",
                    recordings.get(number),
                    "--binary",
                    binary,
                    "-o",
                    file));
    List<String> profiles =
        IntStream.range(0, RACED_WITH_BRANCHES)
            .mapToObj(i -> converted.get(i % CONVERTED))
            .toList();
    List<Timing> times =
        bench.race(
            1,
            Bench.entrant(
                "llvm-profdata merge, 500 profiles",
                sqlite.llvm("llvm-profdata"),
                "merge",
                "--sample",
                "--extbinary",
                "-o",
                "merged.prof",
                profiles),
            Bench.entrant("footfall merge, as many merged profiles", merge(bench, counted)),
            Bench.entrant("footfall merge, their recordings", merge(bench, recordings)));
    bench.timesAsFast("against the peer", times.get(1), times.get(0), 2);
  }

  private static List<Object> merge(Bench bench, List<String> inputs) {
    return List.of(
        "env",
        "FOOTFALL_JAVA_OPTS=-Xmx512m",
        bench.footfall(),
        "merge",
        "--strict",
        inputs,
        "-o",
        "merged.ffm");
  }

  private static List<String> recordings(Bench bench) throws IOException {
    TrainedProgram sqlite = TrainedProgram.sqlite(bench);
    MadeUpFleet fleet =
        new MadeUpFleet(
            bench, "fleet", "-F", 10_000, "--", quietly(sqlite.training(sqlite.plain(), 5)));
    double share = (double) SAMPLES_IN_EACH / fleet.samples();
    return files(bench, "fleet", RECORDINGS, (number, file) -> fleet.write(number, share, file));
  }

  /** Standard output is the recording's. */
  private static List<Object> quietly(List<Object> command) {
    return List.of("sh", "-c", "exec \"$0\" \"$@\" > /dev/null", command);
  }

  /** Their names are relative, so that thousands fit on a command line. */
  private static List<String> files(Bench bench, String name, int count, Maker maker)
      throws IOException {
    bench.cached(
        name,
        directory -> {
          Files.createDirectories(directory);
          for (int number = 0; number < count; number++) {
            maker.make(number, directory.resolve(String.valueOf(number)));
          }
        });
    return IntStream.range(0, count).mapToObj(number -> name + "/" + number).toList();
  }

  /** Of two values of a protobuf field the later holds. Equal files would count once. */
  private static void copyWithOwnDuration(Path profile, int number, Path copy) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(profile));
        OutputStream out = new GZIPOutputStream(Files.newOutputStream(copy))) {
      in.transferTo(out);
      new ByteSink().u8(PprofFields.DURATION_NANOS << 3).uleb128(number + 1L).writeTo(out);
    }
  }
}
