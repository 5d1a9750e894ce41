package dev.footfall.internal.capture.branches;

import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Decides how much of a thread's CPU time one sample stands for. */
public final class Pace {

  /** The rest of the budget is for what cannot be timed: starting up, and disturbed caches. */
  private static final double TIMED_SHARE = 0.6;

  /** Arming the timer, its interrupt and waking the thread. */
  private static final long UNTIMED_NANOS = 30_000;

  private static final double FIRST_COST_NANOS = 400_000;
  private static final double SMOOTHING = 1.0 / 32;

  /** So that one stall, as when classes are loaded, does not leave a long stretch unsampled. */
  private static final int MAX_SURPRISE = 3;

  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

  private final Random random = new Random();
  private final long fixedPeriod;
  private final double budget;
  private double cost = FIRST_COST_NANOS;
  private long samples;
  private double passNanos;

  private Pace(long fixedPeriod, double budget) {
    this.fixedPeriod = fixedPeriod;
    this.budget = budget;
  }

  /** A sample for each {@code nanoseconds} of CPU time, whatever that costs. */
  public static Pace every(long nanoseconds) {
    return new Pace(Math.max(1, nanoseconds), 0);
  }

  /** As many samples as slow a thread down by this share. */
  public static Pace within(double budget) {
    return new Pace(0, budget);
  }

  /**
   * No shorter than a pass over all threads takes, or the busiest would get less than their share.
   */
  long period() {
    return fixedPeriod != 0
        ? fixedPeriod
        : (long) Math.max(cost / (budget * TIMED_SHARE), passNanos);
  }

  /** How long to sleep between passes. It varies, so as not to keep step with the program. */
  long pause() {
    return random.nextLong(1 + Math.min(period() / 2, LONGEST_PAUSE));
  }

  void threadWasHeldFor(long nanoseconds) {
    double seen = Math.min((double) nanoseconds + UNTIMED_NANOS, MAX_SURPRISE * cost);
    // A plain mean at first, or a short run would end before the first guess was forgotten.
    cost += (seen - cost) * Math.max(SMOOTHING, 1.0 / ++samples);
  }

  void passTook(long nanoseconds) {
    passNanos += (Math.min(nanoseconds, MAX_SURPRISE * period()) - passNanos) * SMOOTHING;
  }
}
