package dev.footfall.bench;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StoredChain;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code pgo} against llvm-profgen 22, for profiles of pseudo-probes and of contexts. */
final class PgoKindsBenchmark implements Benchmark {
  private static final int ROUNDS = 3;

  @Override
  public void run(Bench bench) throws IOException {
    Path sqlite =
        bench.sqlite(
            "sqlbench-probes",
            bench.installed("llvm22/bin/clang"),
            "-O2",
            "-gline-tables-only",
            "-fdebug-info-for-profiling",
            "-fpseudo-probe-for-profiling",
            "-fuse-ld=lld");
    Path data =
        bench.cached(
            "pgo-kinds.data",
            file ->
                bench.run(
                    bench.footfall(),
                    "record",
                    "-b",
                    "-F",
                    2000,
                    "-o",
                    file,
                    "--",
                    sqlite,
                    30_000,
                    1,
                    60));
    Path branches = bench.cached("pgo-kinds-branches.txt", file -> print(bench, data, false, file));
    Path chains = bench.cached("pgo-kinds-chains.txt", file -> print(bench, data, true, file));
    bench.print("%,d MB of text", Files.size(chains) / 1_000_000);

    race(bench, "probes", sqlite, branches);
    race(bench, "probes by context", sqlite, chains);
    race(bench, "lines by context", sqlite, chains, "--use-dwarf-correlation");
  }

  private static void race(Bench bench, String kind, Path binary, Path text, Object... flags)
      throws IOException {
    List<Timing> times =
        PgoBenchmark.race(
            bench, ROUNDS, kind, "--binary", binary, "--perfscript", text, List.of(flags));
    Timing ours = times.get(0);
    Timing theirs = times.get(1);
    bench.atLeast("times as fast", theirs.wall() / ours.wall(), 5);
    bench.atMost("share of its own memory", ours.ownMegabytes() / theirs.ownMegabytes(), 0.5);
  }

  /** perf would print the frames as file offsets, which llvm-profgen takes for other code. */
  private static void print(Bench bench, Path recording, boolean withChains, Path file)
      throws IOException {
    String events =
        bench.run(bench.footfall(), "script", recording, "--show-mmap-events", "-F", "ip");
    PerfData data = PerfData.open(recording, new Diagnostics());
    Sample sample = data.newSample();
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      events.lines().filter(line -> line.contains("PERF_RECORD_MMAP")).forEach(out::println);
      data.forEachInTimeOrder(record -> {
        if (record.type() == RecordType.SAMPLE && sample.read(record).branchCount() > 0) {
          out.println(text(sample, withChains));
        }
      });
    }
  }

  private static StringBuilder text(Sample sample, boolean withChain) {
    StringBuilder text = new StringBuilder(withChain ? "\n" : "%16x".formatted(sample.ip()));
    for (int i = 0; withChain && i < sample.callChainLength(); i++) {
      long frame = sample.callChain(i);
      if (!CpuMode.isMarker(frame) && !StoredChain.isCut(frame)) {
        text.append("\t%16x\n".formatted(frame));
      }
    }
    for (int i = 0; i < sample.branchCount(); i++) {
      text.append(" 0x").append(Long.toHexString(sample.branchFrom(i)));
      text.append("/0x").append(Long.toHexString(sample.branchTo(i))).append("/P/-/-/0 ");
    }
    return text;
  }
}
