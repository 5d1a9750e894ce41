package dev.footfall.internal.capture.stops;

/**
 * How long a thread that is in user mode runs from the arming of its timer to its stop. Interrupts
 * cost far more on some machines than on others, so this follows the lower quartile. Thread-safe.
 */
final class UsualRun {
  private static final long STEP_NANOS = 500;
  private static final int STEPS_DOWN = 3;

  private long quartile = 2 * UserModeTimer.PERIOD_NANOS;

  /** Learns from one more stop, and tells whether its timer must have met the kernel first. */
  synchronized boolean isExceededBy(long ranNanos) {
    quartile += ranNanos > quartile ? STEP_NANOS : -STEPS_DOWN * STEP_NANOS;
    return ranNanos > quartile + 2 * UserModeTimer.PERIOD_NANOS;
  }
}
