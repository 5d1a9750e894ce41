package dev.footfall.internal.capture.stops;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.footfall.internal.linux.Scheduling;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Stops whichever followed thread is on one CPU, once for each period that they have spent there.
 *
 * <p>One worker is enough unless the CPU is crowded. The scheduler then gives it only a thread's
 * share, and the thread that it waits for must wait for its turn, so more workers join in.
 */
final class CpuWatch {
  /** Threads that cannot be caught for a while are not then stopped without end. */
  private static final long MOST_OWED = TimeUnit.SECONDS.toNanos(1);

  /**
   * A thread may be this many stops ahead of its CPU time. Without a limit, threads that are easy
   * to catch would get the stops of those that run briefly.
   */
  private static final int MAX_ADVANCE = 3;

  private static final int MAX_THREADS = 4096;

  /** Tries for each period, while a stop is owed. */
  private static final int TRIES = 4;

  private static final int MAX_WORKERS = 48;
  private static final int SPARE_WORKERS = 2;
  private static final long SHORTEST_REST = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long LONGEST_REST = TimeUnit.MILLISECONDS.toNanos(50);

  /** A CPU that nobody uses is looked at after this part of the time that it has been quiet. */
  private static final int QUIET_DIVISOR = 8;

  /** A stop that takes longer than this and than a period has had to wait for the CPU. */
  private static final long SLOW_STOP = TimeUnit.MILLISECONDS.toNanos(2);

  private static final long CROWD_MEMORY = TimeUnit.SECONDS.toNanos(1);

  /** A stop to be made, by a worker that should have woken at {@code due}. */
  private record Claim(SwitchLog.Runner runner, long period, long due, boolean wantsWorker) {}

  /** The workers take turns at waiting for the next stop. */
  private final ReentrantLock watching = new ReentrantLock(true);

  private final SwitchLog log;
  private final Catcher catcher;
  private final Pace pace;
  private final Crew crew;
  private final long began = System.nanoTime();
  private long countedUntil = began;

  /** CPU time that no stop stands for yet. It starts by chance, so short runs get their share. */
  private long owed;

  /** The same for each thread. */
  private final IntLongHashMap owedTo = new IntLongHashMap();

  private int workers;
  private long crowdedUntil = began;

  CpuWatch(SwitchLog log, Catcher catcher, Pace pace, Crew crew) {
    this.log = log;
    this.catcher = catcher;
    this.pace = pace;
    this.crew = crew;
    owed = ThreadLocalRandom.current().nextLong(pace.period());
  }

  /** Adds a worker. On a crowded CPU that takes long, so no lock is held meanwhile. */
  void start() {
    synchronized (this) {
      workers++;
    }
    crew.start(this::work);
  }

  private void work() {
    Scheduling.bindTo(log.cpu);
    Scheduling.preferShortTurns();
    Scheduling.preferPromptWaking();
    if (isShortOfWorkers()) {
      start();
    }
    for (Claim claim = awaitClaim(); claim != null; claim = awaitClaim()) {
      Catcher.Outcome outcome = catcher.stopInUserMode(claim.runner, claim.period, crew);
      boolean leaves = settle(claim, outcome);
      boolean mustEnd = outcome == Catcher.Outcome.STILL_TRACED;
      if (mustEnd && !leaves) {
        crew.start(this::work);
      }
      if (leaves || mustEnd) {
        return;
      } else if (claim.wantsWorker) {
        start();
      }
    }
  }

  /** Null when the work is over. */
  private @Nullable Claim awaitClaim() {
    watching.lock();
    try {
      for (long rest = nextRest(); ; rest = nextRest()) {
        long due = System.nanoTime() + rest;
        if (!crew.rest(rest)) {
          return null;
        }
        Claim claim = claim(due);
        if (claim != null) {
          return claim;
        }
      }
    } finally {
      watching.unlock();
    }
  }

  /** The thread to stop, if one runs and a stop is about due. */
  private synchronized @Nullable Claim claim(long due) {
    long period = pace.period();
    long now = System.nanoTime();
    if (owedTo.size() > MAX_THREADS) {
      owedTo.clear();
    }
    long busy = 0;
    for (IntLongCursor ran : log.runTimes(countedUntil, now)) {
      owedTo.addTo(ran.key, ran.value);
      busy += ran.value;
    }
    countedUntil = now;
    pace.threadsRanFor(busy);
    owed = Math.min(owed + busy, Math.max(MOST_OWED, TRIES * period));
    SwitchLog.Runner runner = owed < period / 2 ? null : log.runner();
    if (runner == null || owedTo.get(runner.tid()) < -MAX_ADVANCE * period) {
      return null;
    }
    owed -= period;
    owedTo.addTo(runner.tid(), -period);
    boolean isStarved = now - due > period && owed > TRIES * period;
    boolean lacksWorker =
        isStarved || (isCrowded(now) && watching.getQueueLength() < SPARE_WORKERS);
    return new Claim(runner, period, due, lacksWorker && workers < MAX_WORKERS);
  }

  /** Returns whether the calling worker is no longer needed. */
  private synchronized boolean settle(Claim claim, Catcher.Outcome outcome) {
    long now = System.nanoTime();
    if (outcome != Catcher.Outcome.STOPPED && outcome != Catcher.Outcome.PASSED_OVER) {
      owed += claim.period;
      owedTo.addTo(claim.runner.tid(), claim.period);
    }
    if (now - claim.due > Math.max(claim.period, SLOW_STOP)) {
      crowdedUntil = now + CROWD_MEMORY;
    }
    if (workers > 1 && !isCrowded(now)) {
      workers--;
      return true;
    }
    return false;
  }

  /** A new worker asks this too, so that their number can double in one round of the CPU. */
  private synchronized boolean isShortOfWorkers() {
    return workers < MAX_WORKERS
        && isCrowded(System.nanoTime())
        && watching.getQueueLength() < SPARE_WORKERS
        && owed > TRIES * pace.period();
  }

  private boolean isCrowded(long now) {
    return now - crowdedUntil < 0;
  }

  /** It varies, so as not to keep step with the program. */
  private synchronized long nextRest() {
    long period = pace.period();
    long quiet = (System.nanoTime() - log.latest(began)) / QUIET_DIVISOR;
    long untilDue = Math.max(period - owed, period / TRIES);
    long rest = Math.clamp(Math.max(untilDue, quiet), SHORTEST_REST, LONGEST_REST);
    return ThreadLocalRandom.current().nextLong(rest / 2, rest + rest / 2);
  }
}
