package dev.footfall.internal.tables;

import com.carrotsearch.hppc.LongArrayList;

/**
 * Finds the range of unsigned addresses that holds an address. Where ranges overlap, the one that
 * starts last wins, and among those the one added last. Immutable.
 */
public final class RangeIndex {
  /** What {@link #find} gives for an address in no range. */
  public static final long NONE = -1;

  private final long[] starts;
  private final long[] ends;
  private final long[] values;

  /** For each range, the nearest earlier one that reaches further, or -1. */
  private final int[] outer;

  /** Collects ranges in any order. */
  public static final class Builder {
    private final LongArrayList starts;
    private final LongArrayList ends;
    private final LongArrayList values;

    public Builder() {
      this(4);
    }

    public Builder(int expected) {
      starts = new LongArrayList(expected);
      ends = new LongArrayList(expected);
      values = new LongArrayList(expected);
    }

    /** Adds {@code [start, end)}, unless it is empty. */
    public void add(long start, long end, long value) {
      if (Long.compareUnsigned(start, end) < 0) {
        starts.add(start);
        ends.add(end);
        values.add(value);
      }
    }

    public RangeIndex build() {
      return new RangeIndex(this);
    }
  }

  private RangeIndex(Builder ranges) {
    int[] order = ascending(ranges.starts);
    starts = new long[order.length];
    ends = new long[order.length];
    values = new long[order.length];
    outer = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      starts[i] = ranges.starts.buffer[order[i]];
      ends[i] = ranges.ends.buffer[order[i]];
      values[i] = ranges.values.buffer[order[i]];
      outer[i] = reaching(i - 1, ends[i]);
    }
  }

  /** The indexes of {@code addresses} in unsigned order. Equal ones keep their order. */
  public static int[] ascending(LongArrayList addresses) {
    return RadixOrder.of(addresses.buffer, addresses.size());
  }

  /** The last index in {@code [from, to)} whose element is at most {@code key}, or from - 1. */
  public static int floor(long[] ascending, int from, int to, long key) {
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (ascending[middle] + Long.MIN_VALUE <= key + Long.MIN_VALUE) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from - 1;
  }

  /** The value of the range that holds {@code address}, or {@link #NONE}. */
  public long find(long address) {
    int index = reaching(floor(starts, 0, starts.length, address), address);
    return index < 0 ? NONE : values[index];
  }

  private int reaching(int index, long address) {
    while (index >= 0 && Long.compareUnsigned(ends[index], address) <= 0) {
      index = outer[index];
    }
    return index;
  }
}
