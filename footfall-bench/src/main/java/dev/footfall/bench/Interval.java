package dev.footfall.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** An estimate with its 95% confidence interval. */
record Interval(double estimate, double low, double high) {
  private static final int RESAMPLINGS = 2000;
  private static final int TAIL = RESAMPLINGS / 40;

  /**
   * By the bootstrap: the statistic is taken again of rounds that are drawn from those there are.
   */
  static <T> Interval of(List<T> rounds, ToDoubleFunction<List<T>> statistic) {
    return of(
        statistic.applyAsDouble(rounds),
        random ->
            statistic.applyAsDouble(
                random.ints(rounds.size(), 0, rounds.size()).mapToObj(rounds::get).toList()));
  }

  /** {@code redrawn} gives the estimate again, from data that it draws by chance. */
  static Interval of(double estimate, ToDoubleFunction<Random> redrawn) {
    Random random = new Random(1);
    double[] values = new double[RESAMPLINGS];
    Arrays.setAll(values, _ -> redrawn.applyAsDouble(random));
    Arrays.sort(values);
    return new Interval(estimate, values[TAIL], values[RESAMPLINGS - 1 - TAIL]);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.3f (%.3f to %.3f)", estimate, low, high);
  }
}
