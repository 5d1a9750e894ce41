package dev.footfall.internal.capture.alloc;

/**
 * Holds the weights that are scaled up for pauses to the process's own count of allocated bytes.
 *
 * <p>Samples are written at once, so the factor comes from the recent past. It spans many windows:
 * a burst that one window missed must go to the bursts that others caught, and not to whatever ran
 * next.
 */
final class Calibration {
  /** Over how many samples the past fades, and a difference is made up for. */
  private static final double MEMORY = 300;

  /** The factor starts at 1, as if this many samples had borne that out. */
  private static final double TRUSTED_SAMPLES = 20;

  private static final double LEAST_FACTOR = 0.1;
  private static final double MOST_FACTOR = 10_000;

  private double factor = 1;
  private double recentlyAllocated;
  private double recentlyEstimated;
  private double owed;
  private long allSamples;

  // Since the last count.
  private int samples;
  private double exact;
  private double estimated;

  /** The weight of a sample of {@code bytes}, from a window after a pause so many times as long. */
  long weigh(long bytes, double unseenPerSeen) {
    if (unseenPerSeen == 0) {
      exact += bytes;
      return bytes;
    }
    double estimate = bytes * (1 + unseenPerSeen);
    samples++;
    estimated += estimate;
    return Math.max(1, Math.round(factor * estimate));
  }

  /** Takes how much the process says it has allocated since the last count. */
  void count(long allocated) {
    double fading = Math.exp(-samples / MEMORY);
    recentlyAllocated = fading * recentlyAllocated + allocated - exact;
    recentlyEstimated = fading * recentlyEstimated + estimated;
    owed += allocated - exact - factor * estimated;
    allSamples += samples;
    // Without samples this is a pause, for which the next window will stand by itself.
    if (samples > 0 && recentlyAllocated > 0 && recentlyEstimated > 0) {
      double repaid = Math.clamp(owed, -recentlyAllocated / 2, recentlyAllocated);
      double found = (recentlyAllocated + repaid) / recentlyEstimated;
      double trust = allSamples / (allSamples + TRUSTED_SAMPLES);
      factor = Math.clamp(Math.pow(found, trust), LEAST_FACTOR, MOST_FACTOR);
    }
    skip();
  }

  /** Leaves out the samples since the last count. */
  void skip() {
    samples = 0;
    exact = 0;
    estimated = 0;
  }
}
