package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.testing.ScriptConverter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** {@code pgo} against llvm-profgen 22, on a large perf.data and on much debug information. */
final class PgoBenchmark implements Benchmark {
  static final long TEXT_SIZE = 300_000_000;
  private static final int FUNCTIONS_HIT = 5_500;
  static final Path LIBJVM = Path.of("/usr/lib/jvm/java-17-openjdk-amd64/lib/server/libjvm.so");

  static Path sqlite(Bench bench) throws IOException {
    return bench.sqlite(
        "sqlbench-clang",
        "clang-19",
        "-O2",
        "-gline-tables-only",
        "-fdebug-info-for-profiling",
        "-fuse-ld=lld");
  }

  static Path branchText(Bench bench, String name, long size) throws IOException {
    return bench.cached(name, file -> repeat(sample(bench, sqlite(bench)), size, file));
  }

  static Path usualText(Bench bench) throws IOException {
    return branchText(bench, "pgo-sqlite.txt", TEXT_SIZE);
  }

  @Override
  public void run(Bench bench) throws IOException {
    Path sqlite = sqlite(bench);
    Path text = usualText(bench);
    Path data =
        bench.cached(
            "pgo-sqlite.data",
            file -> ScriptConverter.convert(List.of(text), file, new Diagnostics()));

    List<Timing> times =
        race(bench, 3, "SQLite, perf.data", "--binary", sqlite, "--perfdata", data);
    bench.timesAsFast("on perf.data", times.get(0), times.get(1), 5);

    Binary jvm = new BinaryLocator(SymbolPaths.DEFAULT, new Diagnostics()).open(LIBJVM, null);
    ElfFile debug = Objects.requireNonNull(jvm.debugFile(), "needs openjdk-17-dbg");
    Path calls = bench.cached("pgo-libjvm.txt", file -> callFunctions(jvm, file));
    times =
        race(
            bench,
            3,
            "libjvm.so",
            "--binary",
            LIBJVM,
            "--debug-binary",
            debug.name(),
            "--perfscript",
            calls);
    bench.timesAsFast("on libjvm.so", times.get(0), times.get(1), 5);
    bench.atMost(
        "share of the memory", times.get(0).peakMegabytes() / times.get(1).peakMegabytes(), 0.5);
  }

  /** Gives both the same options, and tells whether they wrote the same profile. */
  static List<Timing> race(Bench bench, int rounds, String work, Object... options)
      throws IOException {
    Path ours = bench.work().resolve("pgo-footfall.prof");
    Path theirs = bench.work().resolve("pgo-profgen.prof");
    List<Object> common = List.of(List.of(options), "--format=text", "--output");
    Path profgen = bench.installed("llvm22/bin/llvm-profgen");
    List<Timing> times =
        bench.race(
            rounds,
            entrant("footfall pgo: " + work, bench.footfall(), "pgo", common, ours),
            entrant("llvm-profgen: " + work, profgen, common, theirs));
    bench.print("the profiles %s", Files.mismatch(ours, theirs) < 0 ? "are identical" : "differ");
    return times;
  }

  private static Path sample(Bench bench, Path sqlite) throws IOException {
    Path stepper =
        bench.cached(
            "branch-stepper",
            file -> bench.run("gcc", "-O2", bench.fixture("pgo/branch-stepper.c"), "-o", file));
    return bench.cached(
        "pgo-sqlite.lbr",
        file ->
            bench.run(stepper, "-m", "bp", "-i", 1000, "-o", file, "--", sqlite, 30_000, 1, 12));
  }

  /** Stepping is far too slow to make this much text, so its samples are repeated. */
  private static void repeat(Path stepped, long wanted, Path file) throws IOException {
    List<String> lines = Files.readAllLines(stepped);
    try (Writer out = Files.newBufferedWriter(file)) {
      long size = 0;
      for (boolean first = true; size < wanted; first = false) {
        for (String line : lines) {
          if (first || !line.startsWith("PERF_RECORD")) {
            out.append(line).append('\n');
            size += line.length() + 1;
          }
        }
      }
    }
  }

  /** Makes up a call of functions from all over the binary, each running to its first branch. */
  private static void callFunctions(Binary binary, Path file) throws IOException {
    long bias = 0x7f0000000000L;
    Segment code =
        binary.elf().segments().stream().filter(Segment::isExecutable).findFirst().orElseThrow();
    List<Symbol> functions = binary.functions();
    InstructionDecoder decoder = Isa.X86_64.newDecoder();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          "PERF_RECORD_MMAP2 1/1: [%#x(%#x) @ %#x 00:00 1 0]: r-xp %s\n"
              .formatted(bias + code.address(), code.fileSize(), code.offset(), binary.path()));
      for (int i = 0; i < FUNCTIONS_HIT; i++) {
        long entry = functions.get((int) ((long) i * functions.size() / FUNCTIONS_HIT)).address();
        Bytes bytes = binary.elf().contentAt(entry);
        long offset = 0;
        while (decoder.decode(bytes, offset, entry + offset) == Flow.PLAIN) {
          offset += decoder.length();
        }
        out.write(
            "%16x %#x/0x1000/P/-/-/0  0x1000/%#x/P/-/-/0\n"
                .formatted(bias + entry, bias + entry + offset, bias + entry));
      }
    }
  }
}
