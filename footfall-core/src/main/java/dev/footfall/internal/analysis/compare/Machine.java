package dev.footfall.internal.analysis.compare;

import dev.footfall.CostKind;
import java.util.Arrays;

/**
 * How much the whole cost of one kind differs between equal runs.
 *
 * @param drift the relative standard deviation that is assumed of a run's speed, until repeated
 *     runs show their own
 * @param tookTurns whether the runs of the two sides alternated, so that a slow spell hit both
 * @param warmUp the share of the cost that went to JIT compilers. While they work, the speed of a
 *     function depends on when its turn comes.
 */
record Machine(double drift, boolean tookTurns, double warmUp) {
  /** Of a shared virtual machine. */
  static final double USUAL_DRIFT = 0.07;

  /** Of bytes, instructions and other counts, which no neighbour changes. */
  static final double DRIFT_OF_COUNTS = 0.01;

  /** A whole cost has changed if it is this many standard deviations away. */
  static final double DEVIATIONS = 3.5;

  /** The runs of one side can all fall in a spell that is this much slower than the other's. */
  private static final double SPELL_PER_DRIFT = 0.3;

  /** A phase is shorter than a run, so a slow spell weighs more in it. */
  private static final double PHASE_PER_DRIFT = 1.5;

  private static final double SPREAD_IN_WARM_UP = 0.17;

  /**
   * The relative standard deviation that this adds to one function beside the others. A slow spell
   * hits a function alone as far as that {@linkplain Costs#isolation runs alone}.
   */
  double spreadOfFunction(double isolation) {
    return Math.hypot(isolation * PHASE_PER_DRIFT * drift, SPREAD_IN_WARM_UP * warmUp);
  }

  Machine withoutDrift() {
    return new Machine(0, tookTurns, warmUp);
  }

  /** Whether its functions keep their proportions, so that they can be judged by each other. */
  static boolean isRepeatable(CostKind kind) {
    return kind == CostKind.PROGRAM || kind == CostKind.WAITING;
  }

  /** What a kind varies by on a steady machine: what is compiled or collected is a race. */
  private double ownSpread(CostKind kind) {
    return switch (kind) {
      case PROGRAM -> 0.12 * warmUp;
      case WAITING -> 0;
      case COMPILER -> 0.12;
      case KERNEL -> 0.15;
      case COLLECTOR -> 0.2;
      case RUNNABLE -> 1;
    };
  }

  /** One burst of page faults, or one collection more, is this much of a run. */
  private static double burst(CostKind kind) {
    return isRepeatable(kind) ? 0 : 0.01;
  }

  /**
   * The standard deviation of the later cost minus {@code scale} times the earlier one.
   *
   * @param whole the cost of all kinds in a later run
   */
  double deviation(CostKind kind, Amount cost, double scale, double whole) {
    double[] asMeasured = cost.levelling();
    Arrays.fill(asMeasured, 1);
    Amount.Mean before = cost.earlier(asMeasured);
    Amount.Mean after = cost.later(asMeasured);
    double level = Math.sqrt(before.value() * scale * after.value());
    double assumed =
        square(level) * (square(drift) + square(ownSpread(kind))) + square(burst(kind) * whole);
    double meanOfRuns = 1.0 / before.runs() + 1.0 / after.runs();
    double counting = square(scale) * before.counting() + after.counting() + square(cost.grain());
    int freedom = before.runs() + after.runs() - 2;
    if (freedom == 0) {
      return Math.sqrt(counting + assumed * meanOfRuns);
    }
    double seen = (square(scale) * squares(before) + squares(after)) / freedom;
    // A few runs may agree by luck, so the assumption keeps a vote that fades as runs are added.
    double ofOneRun = seen * (1 + 4.0 / freedom) + assumed / square(1 + freedom);
    double spell = tookTurns || drift == 0 ? 0 : seen + square(SPELL_PER_DRIFT * drift * level);
    // Nor do they show less than a single pair of runs would.
    double ofOnePair = 2 * (freedom * seen + 4 * assumed) / (freedom + 4);
    return Math.sqrt(Math.max(counting, Math.min(ofOnePair, ofOneRun * meanOfRuns + spell)));
  }

  private static double squares(Amount.Mean side) {
    return side.observed() * side.runs() * (side.runs() - 1);
  }

  static double square(double value) {
    return value * value;
  }
}
