package dev.footfall.bench;

import java.io.IOException;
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
    String mapping =
        bench
            .run(bench.footfall(), "script", data, "--show-mmap-events", "-F", "ip")
            .lines()
            .filter(line -> line.endsWith("r-xp " + sqlite))
            .findFirst()
            .orElseThrow();
    HardwareText text = new HardwareText(sqlite, mapping);
    Path branches = bench.cached("pgo-kinds-branches.txt", file -> text.write(data, false, file));
    Path chains = bench.cached("pgo-kinds-chains.txt", file -> text.write(data, true, file));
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
    bench.timesAsFast("against the peer", ours, theirs, 5);
    bench.atMost("share of its own memory", ours.ownMegabytes() / theirs.ownMegabytes(), 0.5);
  }
}
