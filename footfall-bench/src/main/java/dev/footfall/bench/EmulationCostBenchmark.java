package dev.footfall.bench;

import java.io.IOException;
import java.util.List;

/** How much recording emulated branches at the default budget slows a run of 30 seconds. */
final class EmulationCostBenchmark implements Benchmark {
  private static final int SECONDS = 30;
  private static final int ROUNDS = 2;

  @Override
  public void run(Bench bench) throws IOException {
    TrainedProgram sqlite = TrainedProgram.sqlite(bench);
    List<Object> work = sqlite.training(sqlite.plain(), SECONDS);
    bench.run(bench.footfall(), "help");
    List<Timing> times =
        bench.race(
            ROUNDS,
            Bench.entrant("SQLite alone", work),
            Bench.entrant(
                "under footfall record --branches",
                List.of(
                    bench.footfall(), "record", "--branches", "-o", "branches.data", "--", work)));
    bench.atMost("slow-down, %", 100 * (times.get(1).wall() / times.get(0).wall() - 1), 5);
  }
}
