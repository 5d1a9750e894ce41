package dev.footfall.internal.analysis.compare;

import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeLog;
import dev.footfall.internal.model.stacks.WallState;
import org.jspecify.annotations.Nullable;

/** One input's weights, by the number of a {@link MatchedStacks matched stack}. */
final class RunWeights {
  /** Into how many stretches of time a run is cut, to see when a function ran. */
  static final int PHASES = 16;

  /** A wait is timed and not counted, so one long wait is known as well as many of this length. */
  private static final double WAIT_GRAIN_NANOS = 2e6;

  final double[] weights;

  /** What the chance of sampling adds to each weight. */
  final double[] variances;

  /** {@link #PHASES} weights for each stack. Null if the input has no times. */
  final float @Nullable [] phases;

  final long samples;

  /**
   * Takes a profile's weights.
   *
   * @param matches the matched number of each of the profile's stacks
   * @param factor what brings its weights to the common amount of work
   */
  RunWeights(StackProfile profile, int[] matches, int matchedCount, double factor) {
    weights = new double[matchedCount];
    variances = new double[matchedCount];
    boolean isWall = profile.metric().event().equals(WallState.EVENT);
    for (int stack = 0; stack < matches.length; stack++) {
      double weight = profile.weight(stack);
      double grain = weight / Math.max(1, profile.samples(stack));
      grain = isWall ? Math.min(grain, WAIT_GRAIN_NANOS) : grain;
      weights[matches[stack]] += weight * factor;
      variances[matches[stack]] += weight * grain * factor * factor;
    }
    samples = profile.totalSamples();
    phases = phasesOf(profile, matches, matchedCount);
  }

  private static float @Nullable [] phasesOf(StackProfile profile, int[] matches, int count) {
    TimeLog.Extent extent = profile.times().extent();
    if (extent.first() >= extent.last()) {
      return null;
    }
    long first = extent.first();
    long length = (extent.last() - first) / PHASES + 1;
    float[] phases = new float[Math.multiplyExact(count, PHASES)];
    profile
        .times()
        .forEach((time, stack, _, weight) -> {
          int phase = (int) ((time - first) / length);
          phases[matches[stack] * PHASES + phase] += (float) weight;
        });
    return phases;
  }
}
