package dev.footfall.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;

/**
 * How much footfall and py-spy slow Python down. A machine's speed varies by more than that, so the
 * program adds up the time for which it was held up.
 */
final class PythonBenchmark implements Benchmark {
  private static final int ROUNDS = 5;
  private static final Duration WARM_UP = Duration.ofMillis(1500);
  private static final Duration WINDOW = Duration.ofMillis(1500);

  /** Percentages of time in which the program was held up. */
  private record Round(double alone, double footfall, double peer) {}

  private final int working;
  private final int waiting;

  PythonBenchmark(int working, int waiting) {
    this.working = working;
    this.waiting = waiting;
  }

  @Override
  public void run(Bench bench) throws IOException {
    Path clock = bench.work().resolve("python-gaps");
    Files.deleteIfExists(clock);
    Path python = bench.installed("python313/bin/python3");
    Path peer = bench.installed("py-spy/bin/py-spy");
    Process program = bench.start(python, bench.fixture("python/gaps.py"), clock, working, waiting);
    List<Round> rounds = new ArrayList<>();
    try {
      Bench.awaitWhileAlive(program, () -> Files.exists(clock));
      pause(WARM_UP);
      List<Object> ours = List.of(bench.footfall(), "record", "-F", 100, "-o", "python.data");
      List<Object> theirs = List.of(peer, "record", "-r", 100, "-f", "raw", "-o", "python.folded");
      while (rounds.size() < ROUNDS) {
        double alone = percentHeldUp(clock);
        double footfall;
        try (AttachedRecorder _ = new AttachedRecorder(bench, ours, program.pid())) {
          pause(WARM_UP);
          footfall = percentHeldUp(clock);
        }
        Process spy = bench.start(theirs, "-p", program.pid());
        try {
          pause(WARM_UP.dividedBy(3));
          rounds.add(new Round(alone, footfall, percentHeldUp(clock)));
          if (!spy.isAlive()) {
            throw new IOException("py-spy ended too early, with " + spy.exitValue());
          }
        } finally {
          spy.destroy();
          spy.onExit().join();
        }
      }
    } finally {
      program.destroyForcibly();
    }

    Interval footfall = slowDown(rounds, Round::footfall);
    Interval spy = slowDown(rounds, Round::peer);
    bench.print("%d threads work and %d wait; slow-down at 100 Hz, in %%:", working, waiting);
    bench.print("footfall %s%npy-spy   %s", footfall, spy);
    bench.atMost("footfall's slow-down, %", footfall.estimate(), 1);
    bench.atMost("as a share of py-spy's", footfall.estimate() / spy.estimate(), 0.5);
  }

  /** The median, since other programs hold it up too, now and then. */
  private static Interval slowDown(List<Round> rounds, ToDoubleFunction<Round> profiled) {
    return Interval.of(
        rounds,
        some ->
            some.stream()
                .mapToDouble(round ->
                    100 * ((100 - round.alone) / (100 - profiled.applyAsDouble(round)) - 1))
                .sorted()
                .toArray()[some.size() / 2]);
  }

  private static double percentHeldUp(Path clock) throws IOException {
    ByteBuffer before = ByteBuffer.wrap(Files.readAllBytes(clock)).order(ByteOrder.nativeOrder());
    pause(WINDOW);
    ByteBuffer after = ByteBuffer.wrap(Files.readAllBytes(clock)).order(ByteOrder.nativeOrder());
    double elapsed = after.getDouble() - before.getDouble();
    return 100 * (after.getDouble() - before.getDouble()) / elapsed;
  }

  private static void pause(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }
}
