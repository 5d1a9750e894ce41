package dev.footfall.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the benchmarks that are named, or all. The exit status is 1 if a target is missed. */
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
    return all;
  }

  public static void main(String[] args) throws Exception {
    Map<String, Benchmark> all = all();
    Bench bench = new Bench();
    for (String name : args.length == 0 ? List.copyOf(all.keySet()) : List.of(args)) {
      Benchmark benchmark = all.get(name);
      if (benchmark == null) {
        System.err.println("There is no benchmark '" + name + "'. There are: " + all.keySet());
        System.exit(2);
        return;
      }
      System.out.println("## " + name);
      benchmark.run(bench);
    }
    System.exit(bench.missedAnyTarget() ? 1 : 0);
  }
}
