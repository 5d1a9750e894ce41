package dev.footfall.internal.model.stacks;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.RadixOrder;
import java.util.Arrays;

/**
 * A {@link TimeLog} in order, as entries of (time, stack, samples, weight). Times are nanoseconds.
 * An entry stands for several samples where times were rounded down to slices.
 */
public final class SampleTimes {
  private static final int TIME = 0;
  private static final int STACK = 1;
  private static final int SAMPLES = 2;
  private static final int WEIGHT = 3;
  private static final int FIELDS = 4;

  private final LongArrayList entries = new LongArrayList();

  public int size() {
    return entries.size() / FIELDS;
  }

  public long time(int entry) {
    return entries.buffer[entry * FIELDS + TIME];
  }

  public int stack(int entry) {
    return (int) entries.buffer[entry * FIELDS + STACK];
  }

  public long samples(int entry) {
    return entries.buffer[entry * FIELDS + SAMPLES];
  }

  public long weight(int entry) {
    return entries.buffer[entry * FIELDS + WEIGHT];
  }

  public void add(long time, int stack, long samples, long weight) {
    entries.add(time, stack);
    entries.add(samples, weight);
  }

  private void addTo(int entry, long samples, long weight) {
    entries.buffer[entry * FIELDS + SAMPLES] += samples;
    entries.buffer[entry * FIELDS + WEIGHT] += weight;
  }

  /** The same samples in order of time and then stack, with one entry for each pair of those. */
  SampleTimes sorted() {
    SampleTimes sorted = new SampleTimes();
    long[] keys = new long[size()];
    Arrays.setAll(keys, this::stack);
    int[] byStack = RadixOrder.of(keys, keys.length);
    Arrays.setAll(keys, i -> time(byStack[i]));
    for (int index : RadixOrder.of(keys, keys.length)) {
      int entry = byStack[index];
      int last = sorted.size() - 1;
      if (last >= 0 && sorted.time(last) == time(entry) && sorted.stack(last) == stack(entry)) {
        sorted.addTo(last, samples(entry), weight(entry));
      } else {
        sorted.add(time(entry), stack(entry), samples(entry), weight(entry));
      }
    }
    return sorted;
  }
}
