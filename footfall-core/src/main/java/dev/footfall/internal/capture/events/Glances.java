package dev.footfall.internal.capture.events;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.Scheduling;
import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Runs actions within microseconds of each sample, for what a target will not hold until the
 * recorder's next round. Each CPU gets a thread that its counters signal. That usually takes the
 * CPU from the sampled thread, but nothing is stopped, so an action must check what it reads.
 */
final class Glances implements AutoCloseable {
  /** Where it is not waited for, it is ignored. */
  private static final int SIGURG = 23;

  private static final int SIG_BLOCK = 0;
  private static final int F_SETFL = 4;
  private static final int F_SETSIG = 10;
  private static final int F_SETOWN_EX = 15;
  private static final int F_OWNER_TID = 0;
  private static final int O_ASYNC = 0x2000;

  /** The counters that sample on one CPU, and the way to their samples. */
  record Source(int cpu, List<Counter> counters, FreshSample sample) {}

  private record Waiter(CompletableFuture<Long> tid, CompletableFuture<Void> end) {}

  /** Each is run on several threads at once. */
  final List<Consumer<FreshSample>> actions = new CopyOnWriteArrayList<>();

  private final List<Waiter> waiters = new ArrayList<>();
  private volatile boolean closing;

  Glances(List<Source> sources) {
    for (Source source : sources) {
      CompletableFuture<Long> tid = new CompletableFuture<>();
      CompletableFuture<Void> end =
          CompletableFuture.runAsync(
              () -> serve(source, tid),
              job -> Thread.ofPlatform().name("footfall-glance").daemon().start(job));
      waiters.add(new Waiter(tid, end));
    }
  }

  private void serve(Source source, CompletableFuture<Long> started) {
    long tid = Syscall.GETTID.attempt();
    try (Arena arena = Arena.ofConfined()) {
      long signals = arena.allocateFrom(JAVA_LONG, 1L << (SIGURG - 1)).address();
      Syscall.RT_SIGPROCMASK.attempt(SIG_BLOCK, signals, 0, Long.BYTES);
      started.complete(tid);
      Scheduling.bindTo(source.cpu);
      Scheduling.preferShortTurns();
      Scheduling.preferRealTime();
      MemorySegment owner = arena.allocateFrom(JAVA_INT, F_OWNER_TID, (int) tid);
      control(source, F_SETOWN_EX, owner.address());
      control(source, F_SETSIG, SIGURG);
      control(source, F_SETFL, O_ASYNC);
      while (!closing) {
        Syscall.RT_SIGTIMEDWAIT.attempt(signals, 0, 0, Long.BYTES);
        if (!closing && source.sample.moveToNewest()) {
          for (Consumer<FreshSample> action : actions) {
            action.accept(source.sample);
          }
        }
      }
    } finally {
      started.complete(tid);
      control(source, F_SETFL, 0);
    }
  }

  private static void control(Source source, int command, long argument) {
    for (Counter counter : source.counters) {
      Syscall.FCNTL.attempt(counter.descriptor().number(), command, argument);
    }
  }

  /** Once this returns, the counters and the rings are used no more. */
  @Override
  public void close() {
    closing = true;
    for (Waiter waiter : waiters) {
      Syscall.TGKILL.attempt(Host.processId(), waiter.tid.join(), SIGURG);
    }
    waiters.forEach(waiter -> waiter.end.exceptionally(_ -> null).join());
  }
}
