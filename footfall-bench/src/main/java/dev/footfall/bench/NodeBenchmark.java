package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What recording node costs, beside its own profiler and its JIT dump. */
final class NodeBenchmark implements Benchmark {
  private static final int ROUNDS = 3;

  @Override
  public void run(Bench bench) throws IOException {
    Path typescript = bench.installed("typescript/typescript.js");
    // The compiler checks its own declarations, often enough for its code to be optimized.
    String check =
        ("const ts = require('" + typescript + "');")
            + " for (let i = 0; i < 8; i++) ts.getPreEmitDiagnostics(ts.createProgram(['"
            + (typescript.resolveSibling("typescript.d.ts") + "'], {target: 9}));");
    compare(bench, "TypeScript", check);
    compare(bench, "new Function", "for (let i = 0; i < 2e5; i++) new Function('return ' + i)();");
  }

  private static void compare(Bench bench, String title, String script) throws IOException {
    Path node = bench.installed("node24/bin/node");
    List<Object> inScratch =
        List.of("env", "-C", Files.createDirectories(bench.work().resolve("node")));
    List<Object> record = List.of(bench.footfall(), "record", "-o", "node.data");
    bench.run(bench.footfall(), "help");
    List<Timing> times =
        bench.race(
            ROUNDS,
            entrant(title + " alone", inScratch, node, "-e", script),
            entrant("under footfall record", inScratch, record, "--", node, "-e", script),
            entrant("the same with -F 99", inScratch, record, "-F", 99, "--", node, "-e", script),
            entrant(
                "with --cpu-prof",
                inScratch,
                node,
                "--cpu-prof",
                "--cpu-prof-name=own",
                "-e",
                script),
            entrant(
                "with --perf-prof, and nothing recording",
                inScratch,
                List.of(
                    node,
                    "--perf-prof",
                    "--perf-prof-delete-file",
                    "--no-logfile-per-isolate",
                    "--logfile=+"),
                List.of("--interpreted-frames-native-stack", "-e", script)));
    bench.print(
        "%s: footfall adds %.2f s of CPU time, and %.2f s at 99 Hz%n",
        title, times.get(1).cpu() - times.get(0).cpu(), times.get(2).cpu() - times.get(0).cpu());
  }
}
