package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.stacks.Metric;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * The weights of folded stacks, which have no unit and no sample counts, and may have fractions.
 */
final class FoldedWeights {
  private static final Pattern WEIGHT =
      Pattern.compile("[0-9]{1,18}(\\.[0-9]*)?([eE][-+]?[0-9]{1,2})?|\\.[0-9]+");

  /** Weights that are all at least this large are taken for periods rather than sample counts. */
  private static final long LEAST_PERIOD = 10_000;

  /** Nobody samples this fast for so few samples, so such weights are round counts. */
  private static final long SHORT_PERIOD = 100_000;

  private static final int FEW_SAMPLES = 100;

  /** Fractions are rounded if that moves less than this share of the total. */
  private static final double NEGLIGIBLE = 0.01;

  private static final double MILLION = 1e6;

  private final LongArrayList whole = new LongArrayList();
  private final DoubleArrayList exact = new DoubleArrayList();
  private double total;
  private double roundingError;
  private boolean inMillionths;
  private long period = 1;

  /** Where the weight that ends a line starts, or -1 if it has none, or nothing else. */
  static int start(String line) {
    int start = line.length();
    while (start > 0 && line.charAt(start - 1) != ' ' && line.charAt(start - 1) != '\t') {
      start--;
    }
    boolean found =
        start > 1
            && start < line.length()
            && line.charAt(start) <= '9'
            && WEIGHT.matcher(line).region(start, line.length()).matches();
    return found ? start : -1;
  }

  void add(String number) {
    boolean isWhole = number.indexOf('.') < 0 && number.indexOf('e') < 0 && number.indexOf('E') < 0;
    long rounded = isWhole ? Long.parseLong(number) : Math.round(Double.parseDouble(number));
    double value = isWhole ? (double) rounded : Double.parseDouble(number);
    whole.add(rounded);
    exact.add(value);
    total += value;
    roundingError += Math.abs(value - Math.rint(value));
  }

  /** Decides how the weights are read once all were added, and tells the user. */
  Metric settle(String input, Diagnostics diagnostics) {
    inMillionths = roundingError > NEGLIGIBLE * total;
    if (roundingError > 0) {
      diagnostics.note(
          input
              + ": its weights have fractions, and are "
              + (inMillionths ? "counted in millionths" : "rounded"));
    }
    period = inMillionths ? 1 : guessPeriod();
    if (period <= SHORT_PERIOD && total < (double) FEW_SAMPLES * period) {
      period = 1;
    }
    if (period > 1) {
      diagnostics.note(
          input
              + ": folded stacks have no sample counts; a weight of "
              + Text.grouped(period)
              + " is taken as one sample");
    }
    return new Metric("folded stacks", inMillionths ? "millionths" : Metric.COUNT);
  }

  long weight(int line) {
    return inMillionths ? Math.round(exact.get(line) * MILLION) : whole.get(line);
  }

  long samples(int line) {
    return Math.max(1, Math.ceilDiv(whole.get(line), period));
  }

  /**
   * A fixed period divides every weight. With a varying one, the lightest stacks had one sample.
   */
  private long guessPeriod() {
    long[] sorted = Arrays.stream(whole.toArray()).filter(weight -> weight > 0).sorted().toArray();
    BigInteger divisor = BigInteger.ZERO;
    for (int i = 0; i < sorted.length && !divisor.equals(BigInteger.ONE); i++) {
      divisor = divisor.gcd(BigInteger.valueOf(sorted[i]));
    }
    if (divisor.longValue() >= LEAST_PERIOD) {
      return divisor.longValue();
    }
    long light = sorted.length == 0 ? 1 : sorted[sorted.length / 4];
    return light >= LEAST_PERIOD ? light : 1;
  }
}
