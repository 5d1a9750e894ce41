package dev.footfall.internal.analysis.compare;

/** The cost of some stacks in each run. The earlier runs come first. */
final class Amount {
  /**
   * One side's mean.
   *
   * @param counting its variance from the chance of sampling
   * @param observed its variance as the runs show it; 0 for one run
   */
  record Mean(double value, double counting, double observed, int runs) {}

  private final int earlierRuns;
  private final double[] weights;
  private final double[] variances;

  Amount(int earlierRuns, int runs) {
    this.earlierRuns = earlierRuns;
    weights = new double[runs];
    variances = new double[runs];
  }

  void add(int run, double weight, double variance) {
    weights[run] += weight;
    variances[run] += variance;
  }

  /** This and {@code times} the other, which is -1 to take a part away. */
  Amount plus(Amount other, int times) {
    Amount sum = new Amount(earlierRuns, weights.length);
    for (int run = 0; run < weights.length; run++) {
      sum.weights[run] = weights[run] + times * other.weights[run];
      sum.variances[run] = variances[run] + times * other.variances[run];
    }
    return sum;
  }

  double before() {
    return mean(0, earlierRuns);
  }

  double after() {
    return mean(earlierRuns, weights.length);
  }

  double ratio() {
    return after() / before();
  }

  /** The mean weight of one of its samples. */
  double grain() {
    double weight = 0;
    double variance = 0;
    for (int run = 0; run < weights.length; run++) {
      weight += weights[run];
      variance += variances[run];
    }
    return weight > 0 ? variance / weight : 0;
  }

  /** For each run, what would bring this to its side's mean. It evens out the machine's speed. */
  double[] levelling() {
    double[] factors = new double[weights.length];
    for (int run = 0; run < factors.length; run++) {
      double mean = run < earlierRuns ? before() : after();
      factors[run] = weights[run] > mean / 10 ? mean / weights[run] : 1;
    }
    return factors;
  }

  /** Its variation is that of the weights times these factors. */
  Mean earlier(double[] levelling) {
    return side(0, earlierRuns, levelling);
  }

  Mean later(double[] levelling) {
    return side(earlierRuns, weights.length, levelling);
  }

  /** Taking stacks away leaves rounding errors, which must not make a cost negative. */
  private double mean(int from, int to) {
    double sum = 0;
    for (int run = from; run < to; run++) {
      sum += weights[run];
    }
    return Math.max(0, sum / (to - from));
  }

  private Mean side(int from, int to, double[] levelling) {
    int runs = to - from;
    double levelled = 0;
    double counting = 0;
    for (int run = from; run < to; run++) {
      levelled += weights[run] * levelling[run] / runs;
      counting += variances[run] / runs / runs;
    }
    double squares = 0;
    for (int run = from; run < to; run++) {
      double deviation = weights[run] * levelling[run] - levelled;
      squares += deviation * deviation;
    }
    double observed = runs > 1 ? squares / (runs - 1) / runs : 0;
    return new Mean(mean(from, to), Math.max(0, counting), observed, runs);
  }
}
