package dev.footfall.internal.analysis.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Says how much two runs of one program may differ, from how much most functions do differ.
 *
 * <p>A function's samples vary by counting noise, which shrinks as samples grow, and by the
 * machine's caches, clock and neighbours, which does not. Both estimates are medians over
 * functions, so that the few that really changed do not move them.
 */
final class NoiseModel {
  /** One function's weight in each profile, in that profile's mean weights of a sample. */
  record Counts(double before, double after) {}

  /** A ratio from fewer samples says little about the run as a whole. */
  private static final int LEAST_SAMPLES = 100;

  private static final int LEAST_FUNCTIONS_FOR_SPREAD = 6;
  private static final double LEAST_SPREAD = 0.0125;

  /** Turns a median absolute deviation into a standard deviation. */
  private static final double DEVIATIONS_PER_MEDIAN = 1.4826;

  /** Machine noise has long tails, so a change must be this many times the typical spread. */
  private static final double SPREADS = 3.5;

  /** An upper bound on the chance of calling noise a change. The true rate is about a fifth. */
  private static final double FALSE_ALARM_RATE = 0.01;

  /** The scale may lie this many functions' votes from the median, which matters only with few. */
  private static final double LEEWAY = 0.3;

  private static final int FUNCTIONS_FOR_SPREAD = 15;

  private final double scale;
  private final double spread;
  private final double deviations;

  /**
   * Fits the model to the functions' self counts.
   *
   * @param sameWork the ratio of counts that an unchanged function has if both runs did the same
   *     work
   * @param normalize false to take that for granted
   */
  NoiseModel(List<Counts> functions, double sameWork, boolean normalize) {
    List<Counts> solid = new ArrayList<>(functions);
    solid.removeIf(counts -> Math.min(counts.before(), counts.after()) < LEAST_SAMPLES);
    solid.sort(Comparator.comparingDouble(NoiseModel::ratio));
    scale =
        !normalize
            ? sameWork
            : solid.size() < 2 ? ratioOfTotals(functions) : typicalRatio(solid, sameWork);
    spread =
        solid.size() < LEAST_FUNCTIONS_FOR_SPREAD
            ? LEAST_SPREAD
            : Math.max(LEAST_SPREAD, spreadOf(solid));
    // Each function is a chance of a false alarm. This bounds the normal distribution's tail.
    deviations = Math.sqrt(2 * Math.log(Math.max(1, solid.size()) / FALSE_ALARM_RATE));
  }

  /** What an earlier count is multiplied by, to be compared with a later one. */
  double scale() {
    return scale;
  }

  /** {@code dispersion} is how many times the variance of counting exceeds that of even samples. */
  boolean isReal(Counts counts, double dispersion) {
    double expected = counts.before() * scale;
    double counting = deviations * Math.sqrt(dispersion * (expected * scale + counts.after() + 1));
    double machine = SPREADS * spread * Math.min(expected, counts.after());
    return Math.abs(counts.after() - expected) > Math.hypot(counting, machine);
  }

  private static double ratio(Counts counts) {
    return counts.after() / counts.before();
  }

  private static double ratioOfTotals(List<Counts> functions) {
    return functions.stream().mapToDouble(Counts::after).sum()
        / functions.stream().mapToDouble(Counts::before).sum();
  }

  /** Of the ratios near the median, the one closest to that of equal work. */
  private static double typicalRatio(List<Counts> byRatio, double sameWork) {
    double leeway = LEEWAY / byRatio.size();
    return Math.clamp(sameWork, quantile(byRatio, 0.5 - leeway), quantile(byRatio, 0.5 + leeway));
  }

  /** Larger functions weigh more, but only by a root, so that one cannot outvote the rest. */
  private static double quantile(List<Counts> byRatio, double fraction) {
    double remaining = fraction * byRatio.stream().mapToDouble(NoiseModel::vote).sum();
    for (Counts counts : byRatio) {
      remaining -= vote(counts);
      if (remaining <= 0) {
        return ratio(counts);
      }
    }
    return ratio(byRatio.getLast());
  }

  private static double vote(Counts counts) {
    return Math.sqrt(Math.sqrt(counts.before()));
  }

  /** The typical relative difference of the larger functions, beyond what counting explains. */
  private static double spreadOf(List<Counts> byRatio) {
    double centre = quantile(byRatio, 0.5);
    List<Double> excess = new ArrayList<>();
    for (Counts counts :
        byRatio.stream()
            .sorted(Comparator.comparingDouble(Counts::before).reversed())
            .limit(FUNCTIONS_FOR_SPREAD)
            .toList()) {
      double seen = DEVIATIONS_PER_MEDIAN * Math.log(ratio(counts) / centre);
      excess.add(seen * seen - (1 / counts.before() + 1 / counts.after()));
    }
    return Math.sqrt(Math.max(0, median(excess)));
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
