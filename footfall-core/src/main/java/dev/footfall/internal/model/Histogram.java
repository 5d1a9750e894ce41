package dev.footfall.internal.model;

import java.util.function.IntToLongFunction;

/** Counts durations in constant memory, with a relative error below 1%. Not thread-safe. */
public final class Histogram {
  /** Each power of two is cut into 128 buckets. */
  public static final int PRECISION = 7;

  public static final int BUCKETS = (Long.SIZE - PRECISION) << PRECISION;

  private final long[] buckets = new long[BUCKETS];
  private long count;
  private long sum;
  private long minimum = Long.MAX_VALUE;
  private long maximum;

  /** One that was counted elsewhere, in the same buckets. */
  public static Histogram of(IntToLongFunction countIn, long sum, long minimum, long maximum) {
    Histogram histogram = new Histogram();
    for (int bucket = bucketOf(minimum); bucket <= bucketOf(maximum); bucket++) {
      histogram.buckets[bucket] = countIn.applyAsLong(bucket);
      histogram.count += histogram.buckets[bucket];
    }
    histogram.sum = sum;
    histogram.minimum = minimum;
    histogram.maximum = maximum;
    return histogram;
  }

  /** The value must not be negative. */
  public void add(long value) {
    buckets[bucketOf(value)]++;
    count++;
    sum += value;
    minimum = Math.min(minimum, value);
    maximum = Math.max(maximum, value);
  }

  public long count() {
    return count;
  }

  public long mean() {
    return count == 0 ? 0 : sum / count;
  }

  /** The least value that {@code percent} of all do not exceed. Exact for 0 and 100; 0 if empty. */
  public long percentile(double percent) {
    long rank = (long) Math.ceil(percent * count / 100);
    if (count == 0 || rank >= count) {
      return maximum;
    }
    int bucket = 0;
    for (long seen = buckets[0]; seen < rank; seen += buckets[bucket]) {
      bucket++;
    }
    return Math.clamp(lowestIn(bucket), minimum, maximum);
  }

  /** How many values lie in {@code [from, to)}, where both are 0 or a power of two. */
  public long countBetween(long from, long to) {
    long found = 0;
    for (int bucket = bucketOf(from); bucket < bucketOf(to); bucket++) {
      found += buckets[bucket];
    }
    return found;
  }

  private static int bucketOf(long value) {
    int shift = Math.max(0, Long.SIZE - 1 - PRECISION - Long.numberOfLeadingZeros(value));
    return (shift << PRECISION) + (int) (value >>> shift);
  }

  private static long lowestIn(int bucket) {
    int shift = Math.max(0, (bucket >>> PRECISION) - 1);
    return (long) (bucket - (shift << PRECISION)) << shift;
  }
}
