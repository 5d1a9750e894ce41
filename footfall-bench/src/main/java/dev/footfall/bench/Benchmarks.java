package dev.footfall.bench;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Runs the benchmarks whose names start with an argument, or all. The exit status is 1 if one fails
 * or misses a target.
 */
public final class Benchmarks {
  private Benchmarks() {}

  private static Map<String, Benchmark> all() {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("peers-folded", PeerBenchmarks::folded);
    all.put("peers-small", PeerBenchmarks::smallReport);
    all.put("peers-stacks", PeerBenchmarks::copiedStacks);
    all.put("peers-node", PeerBenchmarks::node);
    all.put("peers-pgo", PeerBenchmarks::pgo);
    all.put("peers-diff", PeerBenchmarks::diff);
    all.put("peers-annotate", PeerBenchmarks::annotate);
    all.put("peers-inspect", PeerBenchmarks::inspect);
    all.put("peers-probe", PeerBenchmarks::probe);
    all.put("report", new ReportBenchmark());
    all.put("record", new RecordBenchmark());
    all.put("overhead-javac", OverheadBenchmarks::javac);
    all.put("overhead-service", OverheadBenchmarks::service);
    all.put("overhead-memory", OverheadBenchmarks::memory);
    all.put("wall-service", WallBenchmarks::service);
    all.put("wall-sleepers", WallBenchmarks::sleepers);
    all.put("alloc-service", AllocBenchmark::service);
    all.put("python-alone", new PythonBenchmark(1, 0));
    all.put("python-waiting", new PythonBenchmark(1, 159));
    all.put("python-working", new PythonBenchmark(160, 0));
    all.put("node", new NodeBenchmark());
    all.put("unwind", new UnwindBenchmark());
    all.put("diff-gate", DiffBenchmarks::gate);
    all.put("jit", new JitBenchmark());
    all.put("pgo-large", new PgoBenchmark());
    all.put("pgo-kinds", new PgoKindsBenchmark());
    all.put("pgo-gcc", new GccGainBenchmark());
    all.put("pgo-go", new GoGainBenchmark());
    all.put("merge-scale", MergeBenchmarks::scale);
    all.put("merge-pprof", MergeBenchmarks::pprof);
    all.put("merge-llvm", MergeBenchmarks::llvm);
    all.put("merge-gain", new MergeGainBenchmark());
    all.put("trace", new TraceBenchmark());
    all.put("probes", new ProbeBenchmark());
    all.put("branches-sqlite", new EmulationGainBenchmark(TrainedProgram::sqlite, true));
    all.put("branches-duktape", new EmulationGainBenchmark(TrainedProgram::duktape, false));
    all.put("branches-gain", new PgoGainBenchmark());
    all.put("branches-rate", new BurstRateBenchmark());
    all.put("branches-cost", new EmulationCostBenchmark());
    all.put("scale-starts", ScaleBenchmarks::starts);
    all.put("scale-samples", ScaleBenchmarks::samples);
    all.put("scale-stacks", ScaleBenchmarks::copiedStacks);
    all.put("scale-merge", ScaleBenchmarks::manyRecordings);
    all.put("scale-dwarf", ScaleBenchmarks::debugInformation);
    all.put("scale-branches", ScaleBenchmarks::branches);
    all.put("scale-trace", ScaleBenchmarks::traces);
    all.put("scale-jit", ScaleBenchmarks::dumps);
    return all;
  }

  public static void main(String[] args) throws IOException {
    Map<String, Benchmark> all = all();
    Set<String> names = new LinkedHashSet<>();
    for (String start : args.length == 0 ? List.of("") : List.of(args)) {
      List<String> matches = all.keySet().stream().filter(name -> name.startsWith(start)).toList();
      if (matches.isEmpty()) {
        System.err.println("There is no benchmark '" + start + "'. There are: " + all.keySet());
        System.exit(2);
      }
      names.addAll(matches);
    }
    Bench bench = new Bench();
    for (String name : names) {
      System.out.println("## " + name);
      try {
        Objects.requireNonNull(all.get(name)).run(bench);
      } catch (IOException | IllegalStateException e) {
        bench.failed(e);
      }
    }
    System.exit(bench.missedAnyTarget() ? 1 : 0);
  }
}
