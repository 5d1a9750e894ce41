package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;
import static java.util.Collections.nCopies;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every analysing command on an input of the usual size, and on one about ten times as large. */
final class ScaleBenchmarks {
  /** Time may grow this much faster than the input before it counts as more than linear. */
  private static final double NOISE = 1.3;

  private static final int RECORDINGS = 1000;
  private static final String INPUT = "INPUT";

  /** Two inputs of one kind. Each is a path or a list of paths. */
  private record Sizes(Bench bench, Object usual, Object large, double factor) {
    static Sizes of(Bench bench, String what, Path usual, Path large) throws IOException {
      long[] bytes = {Files.size(usual), Files.size(large)};
      bench.print("%s: %,d MB and %,d MB", what, bytes[0] / 1_000_000, bytes[1] / 1_000_000);
      return new Sizes(bench, usual, large, (double) bytes[1] / bytes[0]);
    }

    /**
     * Runs a command line on both, with each in the place of {@link #INPUT}: through the launcher,
     * and on a plain JVM, which is all that a caller of the library has.
     */
    void measure(String line, Object... more) throws IOException {
      List<Timing> times =
          bench.race(
              1,
              entrant(line, bench.footfall(), words(line, usual), List.of(more)),
              entrant("  the larger", bench.footfall(), words(line, large), List.of(more)),
              entrant("  on a plain JVM", bench.plainJvm(), words(line, usual), List.of(more)),
              entrant("  the larger there", bench.plainJvm(), words(line, large), List.of(more)));
      bench.atMost(
          "  growth of time over growth of input",
          times.get(1).wall() / times.get(0).wall() / factor,
          NOISE);
    }

    private static List<Object> words(String line, Object input) {
      return Stream.of(line.split(" ", -1)).map(word -> word.equals(INPUT) ? input : word).toList();
    }
  }

  private ScaleBenchmarks() {}

  /** What starting and ending cost, where there is nothing to record. */
  static void starts(Bench bench) throws IOException {
    for (String line :
        List.of(
            "--version",
            "record -o start.data -- true",
            "record --branches -o start.data -- true",
            "profile -o start.html -- true")) {
      List<String> words = List.of(line.split(" ", -1));
      bench.race(
          5,
          entrant(line, bench.footfall(), words),
          entrant("  on a plain JVM", bench.plainJvm(), words));
    }
    bench.race(5, entrant("perf record", "perf", "record", "-o", "start.data", "true"));
  }

  static void samples(Bench bench) throws IOException {
    Sizes sizes =
        Sizes.of(
            bench,
            "samples with call chains",
            ReportBenchmark.millionSamples(bench),
            ReportBenchmark.tenMillionSamples(bench));
    for (String format : List.of("top", "tree", "html", "pprof", "firefox")) {
      sizes.measure("report INPUT --format " + format);
    }
    sizes.measure("info INPUT");
    sizes.measure("script INPUT");
    sizes.measure("diff INPUT INPUT");
    sizes.measure("annotate INPUT");
    sizes.measure("pack INPUT -o -");
    sizes.measure("merge INPUT -o -");
    sizes.measure("pgo INPUT --format llvm-text --binary", ReportBenchmark.sqlite(bench));
  }

  static void copiedStacks(Bench bench) throws IOException {
    Path large = UnwindBenchmark.record(bench, "unwind-large.data", 60);
    Sizes.of(bench, "copied stacks", UnwindBenchmark.usualRecording(bench), large)
        .measure("report INPUT");
    String statistics = bench.run("perf", "report", "--stats", "-i", large);
    String theirs = statistics.split("SAMPLE events: *", -1)[1].split("\\D", -1)[0];
    long ours =
        bench
            .run(bench.footfall(), "report", large, "--format", "folded", "--weight", "samples")
            .lines()
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
    bench.atMost(
        "samples more or fewer than perf counts", Math.abs(ours - Double.parseDouble(theirs)), 0);
  }

  static void manyRecordings(Bench bench) throws IOException {
    Path sqlite = ReportBenchmark.sqlite(bench);
    String script =
        "for seed in $(seq $1); do perf record -q -N -B --no-bpf-event --buildid-mmap -e cpu-clock"
            + " -F 20000 -g -o \"$2/$seed.data\" \"$0\" 10000 $seed 1; done";
    Path directory =
        bench.cached(
            "many",
            files ->
                bench.run("sh", "-c", script, sqlite, RECORDINGS, Files.createDirectories(files)));
    List<Path> all =
        IntStream.rangeClosed(1, RECORDINGS)
            .mapToObj(seed -> directory.resolve(seed + ".data"))
            .toList();
    bench.print("separate runs, merged: %,d and %,d", RECORDINGS / 10, RECORDINGS);
    Sizes sizes = new Sizes(bench, all.subList(0, RECORDINGS / 10), all, 10);
    sizes.measure("report INPUT");
    sizes.measure("report INPUT --format html");
    sizes.measure("merge INPUT -o -");
    sizes.measure("pgo INPUT --format llvm-text --binary", sqlite);
    Path pack =
        bench.cached(
            "one.pack", file -> bench.run(bench.footfall(), "pack", all.getFirst(), "-o", file));
    bench.print("one of them as a pack, as many times");
    new Sizes(bench, nCopies(RECORDINGS / 10, pack), nCopies(RECORDINGS, pack), 10)
        .measure("report INPUT");
  }

  static void debugInformation(Bench bench) throws IOException {
    Path sqlite = ReportBenchmark.sqlite(bench);
    long[] dwarf = {dwarfSize(sqlite), dwarfSize(PgoBenchmark.LIBJVM)};
    bench.print("DWARF: %,d MB and %,d MB", dwarf[0] / 1_000_000, dwarf[1] / 1_000_000);
    double factor = (double) dwarf[1] / dwarf[0];
    long[] code = {codeSize(sqlite), codeSize(PgoBenchmark.LIBJVM)};
    bench.print("code: %,d KB and %,d KB", code[0] / 1000, code[1] / 1000);
    Sizes binaries = new Sizes(bench, sqlite, PgoBenchmark.LIBJVM, (double) code[1] / code[0]);
    binaries.measure("inspect INPUT --graphs");
    binaries.measure("inspect INPUT --all --no-source");
    new Sizes(bench, sqlite, PgoBenchmark.LIBJVM, factor).measure("probe INPUT *alloc* --print");
    Path compiling =
        bench.cached(
            "libjvm.data",
            file ->
                bench.run(
                    List.of("perf", "record", "-e", "cpu-clock", "-F", 4000, "-g", "-o", file),
                    PgoBenchmark.LIBJVM.resolve("../../../bin/java").normalize(),
                    List.of("-Xcomp", "-m", "jdk.compiler/com.sun.tools.javac.Main", "-version")));
    Sizes recordings =
        new Sizes(bench, ReportBenchmark.fewThousandSamples(bench), compiling, factor);
    recordings.measure("report INPUT --lines");
    recordings.measure("report INPUT --format html");
  }

  private static long codeSize(Path file) {
    return ElfFile.open(file).content(".text").size();
  }

  private static long dwarfSize(Path file) {
    Binary binary = new BinaryLocator(SymbolPaths.DEFAULT, new Diagnostics()).open(file, null);
    ElfFile elf = Objects.requireNonNullElse(binary.debugFile(), binary.elf());
    return elf.sections().stream()
        .filter(section -> section.name().startsWith(".debug_"))
        .mapToLong(section -> elf.content(section).size())
        .sum();
  }

  static void branches(Bench bench) throws IOException {
    Sizes.of(
            bench,
            "branches as text",
            PgoBenchmark.branchText(bench, "pgo-sqlite-tenth.txt", PgoBenchmark.TEXT_SIZE / 10),
            PgoBenchmark.usualText(bench))
        .measure("pgo INPUT -o - --binary", PgoBenchmark.sqlite(bench));
  }

  static void traces(Bench bench) throws IOException {
    TraceBenchmark.Workload sqlite = TraceBenchmark.queries(bench);
    Sizes sizes =
        Sizes.of(
            bench,
            "Intel PT",
            sqlite.recording(bench, TraceBenchmark.SIZE / 10),
            sqlite.recording(bench, TraceBenchmark.SIZE));
    for (String format : List.of("summary", "counts", "perfetto")) {
      sizes.measure("trace INPUT --format " + format);
    }
    sizes.measure("report INPUT");
  }

  static void dumps(Bench bench) throws IOException {
    Sizes sizes =
        Sizes.of(
            bench,
            "JIT dumps",
            JitBenchmark.dump(bench, 80_000),
            JitBenchmark.dump(bench, 800_000));
    sizes.measure("jit list INPUT");
    sizes.measure("jit elf INPUT -o -");
    sizes.measure("jit convert INPUT -o -");
  }
}
