package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.tables.PairCounts;

/**
 * The branch samples, dealt into two halves by chance. The branches of one sample follow from each
 * other, so only whole samples tell how much a profile owes to chance. A value, as its counts are.
 */
final class Halves {
  /** The ranges of all samples, and of those in the first half. */
  final PairCounts whole = new PairCounts();

  final PairCounts first = new PairCounts();

  long samples;

  void addAll(Halves other) {
    whole.addAll(other.whole);
    first.addAll(other.first);
    samples = PairCounts.sum(samples, other.samples);
  }

  /** The share of their counts that the two have in common, from 0 to 1. */
  double agreement() {
    double inFirst = (double) first.total();
    double inSecond = whole.total() - inFirst;
    if (inFirst <= 0 || inSecond <= 0) {
      return 0;
    }
    double common = 0;
    for (PairCounts.Entry range : first.sorted()) {
      long other = whole.get(range.first(), range.second()) - range.count();
      common += Math.min(range.count() / inFirst, other / inSecond);
    }
    return common;
  }
}
