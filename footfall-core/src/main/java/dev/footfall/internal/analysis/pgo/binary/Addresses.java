package dev.footfall.internal.analysis.pgo.binary;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;

/** Sorts addresses. */
public final class Addresses {
  private Addresses() {}

  /** The distinct addresses, in unsigned order. */
  public static long[] ascending(LongArrayList addresses) {
    long[] sorted = addresses.toArray();
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] ^= Long.MIN_VALUE;
    }
    Arrays.sort(sorted);
    int distinct = 0;
    for (long flipped : sorted) {
      long address = flipped ^ Long.MIN_VALUE;
      if (distinct == 0 || address != sorted[distinct - 1]) {
        sorted[distinct++] = address;
      }
    }
    return Arrays.copyOf(sorted, distinct);
  }
}
