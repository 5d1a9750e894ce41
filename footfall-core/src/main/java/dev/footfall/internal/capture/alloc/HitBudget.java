package dev.footfall.internal.capture.alloc;

import java.util.concurrent.TimeUnit;

/**
 * Decides for what share of the time one process's breakpoints are on. It goes by the past alone,
 * so what a window will see has no say in its chance of being seen.
 */
final class HitBudget {
  private static final double SECOND = TimeUnit.SECONDS.toNanos(1);

  /** Hits a second. A short run needs many, so the rate falls from the first to the lasting one. */
  private static final double FIRST_RATE = 1500;

  private static final double LASTING_RATE = 60;
  private static final double FADING_HITS = 1500;

  /** Few, since the hits of one window are much alike. */
  private static final double HITS_PER_WINDOW = 6;

  /** Where many threads make windows dear, and so rare. */
  private static final double MOST_HITS_PER_WINDOW = 40;

  // The past fades slowly, since a share that jumps about makes for uneven weights.
  private static final double MEMORY_NANOS = SECOND / 2;
  private static final double MEMORY_CYCLES = 16;

  // With no pauses it fades with hits too, and at once if they come faster than rings are emptied.
  private static final double MEMORY_HITS = 128;
  private static final int FLOOD_HITS = 32;
  private static final double FLOOD_RATE = 20_000;

  /** Switching may take one part in this many of a CPU at the lasting rate, and more before. */
  private static final double SWITCHING_PARTS = 400;

  private static final double MOST_SWITCHING_SPEED_UP = 2;

  /** A recorder that is far behind needs its room for the other events. */
  private static final double LEAST_ROOM = 0.1;

  private long allHits;
  private double switchingNanos;

  // It starts as if the process were busy, so that one that is cannot flood the rings.
  private double recentHits = HITS_PER_WINDOW;
  private double recentOnNanos = SECOND / 1000;

  /** Takes what has happened since the last call. */
  void add(long hits, long onNanos, long nanos) {
    double memory = Math.max(MEMORY_NANOS, MEMORY_CYCLES * cycleNanos());
    double fading = Math.exp(-nanos / memory);
    allHits += hits;
    // A long time with the breakpoints on counts for no more than the memory holds.
    double kept = nanos == 0 ? 1 : (1 - fading) * memory / nanos;
    if (onNanos == nanos) {
      boolean isFlood = hits >= FLOOD_HITS && hits * SECOND > FLOOD_RATE * onNanos;
      fading *= isFlood ? 0 : Math.exp(-hits / MEMORY_HITS);
    }
    recentHits = fading * recentHits + kept * hits;
    recentOnNanos = fading * recentOnNanos + kept * onNanos;
  }

  /** Takes the CPU time that switching one window on and off took. */
  void addSwitching(long nanos) {
    switchingNanos = switchingNanos == 0 ? nanos : (7 * switchingNanos + nanos) / 8;
  }

  /**
   * Above 0, and 1 for all the time. {@code backlog} is how full the recorder's is, from 0 to 1.
   */
  double share(double backlog) {
    double room = Math.clamp(1.5 - 3 * backlog, LEAST_ROOM, 1);
    double rate = Math.min(rate(), SECOND * MOST_HITS_PER_WINDOW / cycleNanos());
    return room * Math.min(1, rate * recentOnNanos / SECOND / Math.max(1, recentHits));
  }

  /** The mean time from one window to the next. */
  double cycleNanos() {
    double speedUp = Math.min(rate() / LASTING_RATE, MOST_SWITCHING_SPEED_UP);
    return Math.max(SECOND * HITS_PER_WINDOW / rate(), switchingNanos * SWITCHING_PARTS / speedUp);
  }

  private double rate() {
    return Math.max(LASTING_RATE, FIRST_RATE * Math.exp(-allHits / FADING_HITS));
  }
}
