package dev.footfall.internal.analysis.compare;

import static dev.footfall.internal.analysis.compare.Machine.square;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How much a function differs between equal runs, beside the others of its kind. Counting noise
 * shrinks as samples grow. That of caches, neighbours and a JIT's choices does not, and is taken
 * from repeated runs, or else from what the two runs show.
 */
final class FunctionNoise {
  /** An upper bound on the chance of calling noise a change, if its tails were normal. */
  private static final double FALSE_ALARM_RATE = 0.005;

  /** Relative standard deviations of one run. Above the greatest, differences are real ones. */
  private static final double LEAST_SPREAD = 0.009;

  private static final double GREATEST_SPREAD = 0.1;

  /** A ratio from fewer samples says little about the run as a whole. */
  private static final int LEAST_SAMPLES = 40;

  private static final int LEAST_FUNCTIONS_FOR_SPREAD = 8;

  private static final int FUNCTIONS_FOR_SPREAD = 15;

  /** The median of the square of a normal variable. */
  private static final double MEDIAN_SQUARE = 0.455;

  private final double[] spreads;
  private final double deviations;
  private final double grain;

  /** Fits the noise of these cells, which are the ones that will be tested. */
  FunctionNoise(Costs costs, List<Integer> cells, Machine machine) {
    grain = costs.whole().grain();
    // Each function is a chance of a false alarm. This bounds the normal distribution's tail.
    deviations = Math.sqrt(2 * Math.log(Math.max(1, cells.size() / 2.0) / FALSE_ALARM_RATE));
    double common = Math.clamp(commonSpread(costs, cells), LEAST_SPREAD, GREATEST_SPREAD);
    spreads = costs.isolation(cells);
    for (int cell : cells) {
      // The noise of several callees partly cancels.
      Amount self = costs.cell(Costs.selfCell(Costs.functionOf(cell)));
      Amount cost = costs.cell(cell);
      double ownPart = (self.before() + self.after()) / (cost.before() + cost.after());
      spreads[cell] =
          Math.hypot(common * (1 + ownPart) / 2, machine.spreadOfFunction(spreads[cell]));
    }
  }

  /** How many standard deviations make a change real. */
  double deviations() {
    return deviations;
  }

  /** The variance of a cell's later cost minus {@code scale} times its earlier one. */
  double variance(int cell, Amount cost, double scale, double[] levelling) {
    return variance(spreads[cell], cost, scale, levelling, 1);
  }

  /** By how many standard deviations a cell's share of {@code whole} grew. */
  double scoreOfShare(int cell, Amount cost, Amount whole, double[] levelling) {
    double rest = 1 - (cost.before() / whole.before() + cost.after() / whole.after()) / 2;
    if (rest < 1e-6) {
      return 0;
    }
    double variance = variance(spreads[cell], cost, whole.ratio(), levelling, rest);
    return (cost.after() - whole.ratio() * cost.before()) / Math.sqrt(variance);
  }

  /**
   * {@code rest} is the share of the others. A function moves the whole that it is held against.
   */
  private double variance(
      double spread, Amount cost, double scale, double[] levelling, double rest) {
    Amount.Mean before = cost.earlier(levelling);
    Amount.Mean after = cost.later(levelling);
    double steady = square(spread * rest) * before.value() * scale * after.value();
    double earlier = square(scale) * before.counting() * rest + steady / before.runs();
    double later = after.counting() * rest + steady / after.runs();
    double seen = square(scale) * before.observed() + after.observed();
    if (before.runs() == 1 || after.runs() == 1) {
      seen *= before.runs() + after.runs(); // the lone run varies as the others do
    }
    return Math.max(earlier + later, seen) + square(grain) * rest / after.runs();
  }

  /** The typical relative deviation of the larger functions, beyond what counting explains. */
  private double commonSpread(Costs costs, List<Integer> cells) {
    Amount whole = costs.whole();
    double[] levelling = whole.levelling();
    List<Amount> solid = new ArrayList<>();
    for (int cell : cells) {
      Amount cost = costs.cell(cell);
      if (Costs.isSelf(cell) && Math.min(cost.before(), cost.after()) >= LEAST_SAMPLES * grain) {
        solid.add(cost);
      }
    }
    if (solid.size() < LEAST_FUNCTIONS_FOR_SPREAD) {
      return 0;
    }
    solid.sort((a, b) -> Double.compare(b.before(), a.before()));
    solid = solid.subList(0, Math.min(solid.size(), FUNCTIONS_FOR_SPREAD));
    double centre = median(solid.stream().map(Amount::ratio).toList());
    List<Double> excess = new ArrayList<>();
    for (Amount cost : solid) {
      List<Amount.Mean> sides = List.of(cost.earlier(levelling), cost.later(levelling));
      for (Amount.Mean side : sides) {
        if (side.runs() > 1) {
          excess.add((side.observed() - side.counting()) * side.runs() / square(side.value()));
        }
      }
      if (levelling.length == 2) {
        double seen = square(Math.log(cost.ratio() / centre)) / MEDIAN_SQUARE;
        double counting = sides.stream().mapToDouble(s -> s.counting() / square(s.value())).sum();
        // So few differences are a rough guide, so only what counting cannot explain is kept.
        excess.add((seen - 2 * counting) / 2);
      }
    }
    return Math.sqrt(Math.max(0, median(excess)));
  }

  private static double median(List<Double> values) {
    List<Double> sorted = new ArrayList<>(values);
    Collections.sort(sorted);
    return sorted.get(sorted.size() / 2);
  }
}
