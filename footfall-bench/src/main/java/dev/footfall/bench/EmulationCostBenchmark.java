package dev.footfall.bench;

import java.io.IOException;
import java.util.List;

/** How much recording emulated branches at the default budget slows a run of a minute. */
final class EmulationCostBenchmark implements Benchmark {
  private static final int SECONDS = 60;
  private static final int ROUNDS = 2;
  private static final int TRIAL_SECONDS = 5;

  @Override
  public void run(Bench bench) throws IOException {
    TrainedProgram sqlite = TrainedProgram.sqlite(bench);
    Bench.Entrant trial =
        Bench.entrant(
            "a trial, to find the length", sqlite.training(sqlite.plain(), TRIAL_SECONDS));
    double speed = TRIAL_SECONDS / bench.race(1, trial).getFirst().wall();
    List<Object> work = sqlite.training(sqlite.plain(), SECONDS * speed);
    bench.run(bench.footfall(), "help");
    List<Timing> times =
        bench.race(
            ROUNDS,
            Bench.entrant("SQLite alone", work),
            Bench.entrant(
                "under footfall record --branches",
                List.of(
                    bench.footfall(), "record", "--branches", "-o", "branches.data", "--", work)));
    bench.atMost("slow-down, %", 100 * (times.get(1).wall() / times.get(0).wall() - 1), 1);
  }
}
