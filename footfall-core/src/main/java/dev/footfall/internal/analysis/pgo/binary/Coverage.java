package dev.footfall.internal.analysis.pgo.binary;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.RangeIndex;

/** How often each address ran: the sum of the ranges that cover it. Immutable. */
public final class Coverage {
  private final long[] edges;
  private final long[] counts;

  public Coverage(PairCounts ranges) {
    LongArrayList bounds = new LongArrayList();
    ranges.forEach((first, last, _) -> bounds.add(first, last + 1));
    edges = Addresses.ascending(bounds);
    counts = new long[edges.length];
    ranges.forEach((first, last, count) -> {
      counts[index(first)] += count;
      counts[index(last + 1)] -= count;
    });
    for (int i = 1; i < counts.length; i++) {
      counts[i] += counts[i - 1];
    }
  }

  public long at(long address) {
    int index = index(address);
    return index < 0 ? 0 : counts[index] < 0 ? Long.MAX_VALUE : counts[index];
  }

  private int index(long address) {
    return RangeIndex.floor(edges, 0, edges.length, address);
  }
}
