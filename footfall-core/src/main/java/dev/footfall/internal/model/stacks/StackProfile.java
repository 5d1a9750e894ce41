package dev.footfall.internal.model.stacks;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.StackTable;
import java.util.List;

/**
 * Named stacks and their weights. Stacks are numbered from 0, and refer to threads and locations by
 * their place in {@link #threads} and {@link #locations}.
 */
public final class StackProfile {
  private final Metric metric;
  private final List<ThreadLabel> threads;
  private final List<Location> locations;
  private final StackTable stacks;
  private final long[] samples;
  private final long[] weights;
  private final TimeLog times;
  private final Origin origin;

  private StackProfile(Metric metric, Builder builder) {
    this.metric = metric;
    threads = builder.threads.values();
    locations = builder.locations.values();
    stacks = builder.stacks;
    samples = builder.samples.toArray();
    weights = builder.weights.toArray();
    times = builder.times;
    origin = Origin.UNKNOWN;
  }

  private StackProfile(StackProfile other, Metric metric, Origin origin, List<Location> locations) {
    this.metric = metric;
    threads = other.threads;
    this.locations = locations;
    stacks = other.stacks;
    samples = other.samples;
    weights = other.weights;
    times = other.times;
    this.origin = origin;
  }

  public StackProfile withOrigin(Origin known) {
    return new StackProfile(this, metric, known, locations);
  }

  public StackProfile withMetric(Metric renamed) {
    return new StackProfile(this, renamed, origin, locations);
  }

  /** The same stacks, with another description of each location. */
  public StackProfile withLocations(List<Location> described) {
    return new StackProfile(this, metric, origin, described);
  }

  public Origin origin() {
    return origin;
  }

  public Metric metric() {
    return metric;
  }

  public List<ThreadLabel> threads() {
    return threads;
  }

  public List<Location> locations() {
    return locations;
  }

  public int stackCount() {
    return samples.length;
  }

  public int thread(int stack) {
    return stacks.element(stack, 0);
  }

  /** At least 1. */
  public int depth(int stack) {
    return stacks.length(stack) - 1;
  }

  /** Level 0 is the leaf. */
  public int location(int stack, int level) {
    return stacks.element(stack, level + 1);
  }

  public long samples(int stack) {
    return samples[stack];
  }

  public long weight(int stack) {
    return weights[stack];
  }

  /** Empty if they were not asked for, or the input has none. */
  public TimeLog times() {
    return times;
  }

  public long totalSamples() {
    return sum(samples);
  }

  public long totalWeight() {
    return sum(weights);
  }

  /** Whether a total stopped at the greatest long. No sum of a part overflows unless it did. */
  public boolean overflows() {
    return totalSamples() == Long.MAX_VALUE || totalWeight() == Long.MAX_VALUE;
  }

  private static long sum(long[] values) {
    long sum = 0;
    for (long value : values) {
      sum = PairCounts.sum(sum, value);
    }
    return sum;
  }

  /** Sums equal stacks, from however many inputs. Do not use it after {@link #build}. */
  public static final class Builder {
    private final Interner<ThreadLabel> threads = new Interner<>();
    private final Interner<Location> locations = new Interner<>();
    private final StackTable stacks = new StackTable();
    private final LongArrayList samples = new LongArrayList();
    private final LongArrayList weights = new LongArrayList();
    private final TimeLog times = new TimeLog();

    public int thread(ThreadLabel thread) {
      return threads.intern(thread);
    }

    public int location(Location location) {
      return locations.intern(location);
    }

    /**
     * Adds a {@link #thread} followed by {@link #location}s, leaf first, and returns its number.
     */
    public int add(int[] stack, int length, long sampleCount, long weight) {
      int number = stacks.intern(stack, length);
      if (number == samples.size()) {
        samples.add(0);
        weights.add(0);
      }
      samples.buffer[number] = PairCounts.sum(samples.buffer[number], sampleCount);
      weights.buffer[number] = PairCounts.sum(weights.buffer[number], weight);
      return number;
    }

    /** As {@link TimeLog#addAll}. */
    public void addTimes(TimeLog more, int[] stackNumbers) {
      times.addAll(more, stackNumbers);
    }

    public StackProfile build(Metric metric) {
      return new StackProfile(metric, this);
    }
  }
}
