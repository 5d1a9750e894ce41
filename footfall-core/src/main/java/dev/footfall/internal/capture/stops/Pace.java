package dev.footfall.internal.capture.stops;

/** Decides how much of a thread's CPU time one stop stands for. Thread-safe. */
public final class Pace {
  /** The rest of the budget is for what cannot be timed: starting up, and disturbed caches. */
  private static final double TIMED_SHARE = 0.6;

  /** Preempting the thread, arming the timer, its interrupt and waking the thread. */
  private static final long UNTIMED_NANOS = 80_000;

  private static final long UNIT_NANOS = 1_000_000;
  private static final double FIRST_COST_NANOS = 400_000;
  private static final double SMOOTHING = 1.0 / 32;

  /** So that one stall, as when classes are loaded, does not leave a long stretch unsampled. */
  private static final int MAX_SURPRISE = 3;

  /** A run with a head start begins at this many times the rate of its budget. */
  private static final int HEAD_START = 16;

  /** The part of a minute's budget that is set aside for that. */
  private static final double HEAD_START_SHARE = 0.25;

  /** The first stops are the slowest, and a short run has no others. */
  private static final long LONGEST_FIRST_PERIOD = 10_000_000;

  /** While the head start wears off, a stop stands for this part of the CPU time so far. */
  private static final int STOPS_PER_AGE = 64;

  private final long fixedPeriod;
  private final double budget;
  private final int headStart;
  private double cost = FIRST_COST_NANOS;
  private long stops;
  private long misses;
  private long age;

  private Pace(long fixedPeriod, double budget, int headStart) {
    this.fixedPeriod = fixedPeriod;
    this.budget = budget;
    this.headStart = headStart;
  }

  /** A stop for each {@code nanoseconds} of CPU time, whatever that costs. */
  public static Pace every(long nanoseconds) {
    return new Pace(Math.max(1, nanoseconds), 0, 1);
  }

  /** As many stops as slow a thread down by this share. */
  public static Pace within(double budget) {
    return new Pace(0, budget, 1);
  }

  /** As {@link #within} in the long run, but a short run too gets enough stops to learn from. */
  public static Pace eventuallyWithin(double budget) {
    return new Pace(0, budget * (1 - HEAD_START_SHARE), HEAD_START);
  }

  /** Every period is a multiple of this, so that samples can be given whole weights. */
  public long unit() {
    return fixedPeriod != 0 ? fixedPeriod : UNIT_NANOS;
  }

  synchronized long period() {
    if (fixedPeriod != 0) {
      return fixedPeriod;
    }
    long steady = (long) (cost / (budget * TIMED_SHARE));
    long first = headStart == 1 ? steady : Math.min(steady / headStart, LONGEST_FIRST_PERIOD);
    long period = Math.clamp(age / STOPS_PER_AGE, first, steady);
    return Math.ceilDiv(period, UNIT_NANOS) * UNIT_NANOS;
  }

  synchronized void threadsRanFor(long nanoseconds) {
    age += nanoseconds;
  }

  /** A try that failed is charged to the next stop. */
  synchronized void threadWasMissed() {
    misses++;
  }

  synchronized void threadWasHeldFor(long nanoseconds) {
    double spent = (double) nanoseconds + (1 + misses) * UNTIMED_NANOS;
    misses = 0;
    // A plain mean at first, or a short run would end before the first guess was forgotten.
    cost += (Math.min(spent, MAX_SURPRISE * cost) - cost) * Math.max(SMOOTHING, 1.0 / ++stops);
  }
}
