package dev.footfall.internal.runtime.cpython;

import java.util.concurrent.TimeUnit;

/** Bounds the share of a process's time for which it waits to be read, however deep its stacks. */
final class ReadingBudget {
  private static final int RUN_PER_READ = 10;

  /**
   * How much of its run may be saved up. The first reads are slow, and a short run has no others.
   */
  private static final long MOST_SAVED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private volatile long paidUntil = System.nanoTime() - MOST_SAVED_NANOS;
  private long lastReadNanos;

  boolean allowsRead() {
    return System.nanoTime() >= paidUntil;
  }

  /** A read that began at this time is over. */
  synchronized void chargeSince(long start) {
    long end = System.nanoTime();
    long cost = Math.min(end - start, lastReadNanos); // one of the two may have been preempted
    lastReadNanos = end - start;
    paidUntil = Math.max(paidUntil, end - MOST_SAVED_NANOS) + RUN_PER_READ * cost;
  }
}
