package dev.footfall.bench;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs the benchmarks that are named, or all. The exit status is 1 if one fails or misses a target.
 */
public final class Benchmarks {
  private Benchmarks() {}

  private static Map<String, Benchmark> all() {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("report", new ReportBenchmark());
    all.put("record", new RecordBenchmark());
    all.put("unwind", new UnwindBenchmark());
    all.put("script", new ScriptBenchmark());
    all.put("jit", new JitBenchmark());
    all.put("inspect", new InspectBenchmark());
    all.put("pgo", new PgoBenchmark());
    all.put("trace", new TraceBenchmark());
    all.put("probes", new ProbeBenchmark());
    all.put("branches-sqlite", new EmulationGainBenchmark(TrainedProgram::sqlite, true));
    all.put("branches-duktape", new EmulationGainBenchmark(TrainedProgram::duktape, false));
    all.put("branches-cost", new EmulationCostBenchmark());
    all.put("scale", new ScaleBenchmark());
    return all;
  }

  public static void main(String[] args) throws IOException {
    Map<String, Benchmark> all = all();
    List<String> names = args.length == 0 ? List.copyOf(all.keySet()) : List.of(args);
    if (!all.keySet().containsAll(names)) {
      System.err.println("The benchmarks are: " + String.join(", ", all.keySet()));
      System.exit(2);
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
