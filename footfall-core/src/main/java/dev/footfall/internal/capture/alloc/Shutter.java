package dev.footfall.internal.capture.alloc;

import dev.footfall.internal.capture.events.Breakpoints;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Scheduling;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread that switches one process's breakpoints on and off within a {@link HitBudget}. The
 * pauses are of random length, so that the windows keep step with nothing in the program.
 */
final class Shutter implements AutoCloseable {
  /** While the breakpoints stay on, the thread sleeps until there have been this many hits. */
  private static final int HITS_PER_LOOK = 32;

  /** About the least that a thread can sleep. */
  private static final long SHORTEST_WINDOW_NANOS = 60_000;

  /** A longer pause would leave too much to one window, unless windows are that rare anyway. */
  private static final long LONG_NANOS = 500_000_000;

  /** A time with the breakpoints on, which also stands for the pause before it. */
  static final class Window {
    final long start;
    private final long pause;
    private volatile long length;

    /** Later hits come only if the recorder was held up before it could switch off. */
    private volatile long overtime = Long.MAX_VALUE;

    private Window(long start, long pause, long plannedLength) {
      this.start = start;
      this.pause = pause;
      length = plannedLength;
    }

    /** As planned, until it has ended. */
    long length() {
      return length;
    }

    /** How much longer the pause was than this is. A hit in overtime stands only for itself. */
    double unseenPerSeen(long hitTime) {
      return hitTime > overtime ? 0 : (double) pause / length;
    }
  }

  private final ConcurrentNavigableMap<Long, Window> windows = new ConcurrentSkipListMap<>();
  private final AtomicLong hits = new AtomicLong();
  private final DoubleSupplier backlog;
  private final HitBudget budget = new HitBudget();
  private final Random random = new Random();
  private @Nullable CompletableFuture<Void> running;
  private volatile @Nullable Thread thread;
  private volatile boolean closing;
  private volatile long onSince = Long.MAX_VALUE;
  private long lastLook;
  private double share;

  /** By how much windows have lately lasted longer than planned, as on a busy machine. */
  private double overrun;

  /** {@code backlog} says how full the recorder's is, from 0 to 1. */
  Shutter(DoubleSupplier backlog) {
    this.backlog = backlog;
  }

  /** With {@code isIdle}, the process is known to allocate nothing yet. */
  void start(Breakpoints breakpoints, boolean isIdle) {
    running =
        CompletableFuture.runAsync(
            () -> run(breakpoints, isIdle),
            job -> Thread.ofPlatform().name("footfall-alloc").daemon().start(job));
  }

  /** Any thread may call it. */
  void countHit() {
    if (hits.incrementAndGet() % HITS_PER_LOOK == 0 && onSince != Long.MAX_VALUE) {
      LockSupport.unpark(thread);
    }
  }

  /** The window of a hit. Hits must come in order of time, as earlier windows are forgotten. */
  @Nullable Window windowAt(long time) {
    Map.Entry<Long, Window> found = windows.floorEntry(time);
    if (found == null) {
      return null;
    }
    windows.headMap(found.getKey()).clear();
    return found.getValue();
  }

  /** Whether the breakpoints have been on without a pause from that time until now. */
  boolean hasBeenOnSince(long time) {
    return onSince <= time;
  }

  private void run(Breakpoints breakpoints, boolean isIdle) {
    thread = Thread.currentThread();
    Scheduling.preferShortTurns();
    lastLook = System.nanoTime();
    if (isIdle) {
      budget.add(0, 4 * LONG_NANOS, 4 * LONG_NANOS);
    }
    look(0);
    long pauseStart = lastLook;
    long length = windowNanos();
    while (!closing) {
      long cpuTime = Clock.THREAD_CPU_TIME.nanoseconds();
      long start = System.nanoTime();
      Window window = new Window(start, start - pauseStart, length);
      windows.put(start, window);
      breakpoints.enable();
      long switching = 2 * (System.nanoTime() - start) + SHORTEST_WINDOW_NANOS;
      // Each thread's turn comes as late in switching off as it did in switching on.
      sleepUntil(start + length);
      long end = System.nanoTime();
      window.length = end - start;
      window.overtime = end + switching;
      overrun += (end - start - length - overrun) / 16;
      look(end - start);
      if (share == 1) {
        stayOn();
        end = System.nanoTime();
        breakpoints.disable();
      } else {
        breakpoints.disable();
        budget.addSwitching(Clock.THREAD_CPU_TIME.nanoseconds() - cpuTime);
      }
      pauseStart = Math.max(end, System.nanoTime() - switching);
      length = windowNanos();
      double longest = Math.max(LONG_NANOS, budget.cycleNanos());
      double meanPause = Math.min((length + overrun) * (1 / share - 1), longest);
      sleepUntil(end + (long) (meanPause * (0.5 + random.nextDouble())));
    }
  }

  private long windowNanos() {
    return Math.max(SHORTEST_WINDOW_NANOS, (long) (share * budget.cycleNanos()));
  }

  private void stayOn() {
    long start = System.nanoTime();
    windows.put(start, new Window(start, 0, 1));
    onSince = start;
    while (!closing && share == 1) {
      LockSupport.park();
      look(Long.MAX_VALUE);
    }
    onSince = Long.MAX_VALUE;
  }

  /** The breakpoints have been on for at most {@code onNanos} since the last look. */
  private void look(long onNanos) {
    long now = System.nanoTime();
    budget.add(hits.getAndSet(0), Math.min(onNanos, now - lastLook), now - lastLook);
    lastLook = now;
    share = budget.share(backlog.getAsDouble());
  }

  private void sleepUntil(long time) {
    for (long left; !closing && (left = time - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  /** Once this returns, the breakpoints are left alone. */
  @Override
  public void close() {
    closing = true;
    LockSupport.unpark(thread);
    if (running != null) {
      running.join();
    }
  }
}
