package dev.footfall.internal.analysis.pgo.binary;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;

/** Sorts addresses. */
public final class Addresses {
  private Addresses() {}

  /** The distinct addresses, in unsigned order. */
  public static long[] ascending(LongArrayList addresses) {
    long[] sorted = new long[addresses.size()];
    int distinct = 0;
    for (int index : RangeIndex.ascending(addresses)) {
      long address = addresses.buffer[index];
      if (distinct == 0 || address != sorted[distinct - 1]) {
        sorted[distinct++] = address;
      }
    }
    return Arrays.copyOf(sorted, distinct);
  }
}
