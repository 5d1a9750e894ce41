package dev.footfall.internal.tables;

/**
 * Sorts indexes by unsigned 64-bit keys, and keeps equal ones in order. A few plain loops are fast
 * within milliseconds, where a sort with a comparator waits for the JIT to inline it.
 */
public final class RadixOrder {
  private static final int FEW = 64;
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private RadixOrder() {}

  public static int[] of(long[] keys, int count) {
    int[] order = new int[count];
    long varyingBits = 0;
    boolean isSorted = true;
    for (int i = 1; i < count; i++) {
      order[i] = i;
      varyingBits |= keys[i] ^ keys[0];
      isSorted &= keys[i - 1] + Long.MIN_VALUE <= keys[i] + Long.MIN_VALUE;
    }
    if (isSorted) {
      return order;
    }
    if (count < FEW) {
      return byInsertion(keys, order);
    }
    int[] spare = new int[count];
    while (varyingBits != 0) {
      int shift = Long.numberOfTrailingZeros(varyingBits);
      distribute(keys, shift, order, spare);
      int[] sorted = spare;
      spare = order;
      order = sorted;
      varyingBits &= ~((long) DIGIT_MASK << shift);
    }
    return order;
  }

  /** By the first keys, and where those are equal by the second. */
  public static int[] of(long[] first, long[] second, int count) {
    int[] bySecond = of(second, count);
    long[] keys = new long[count];
    for (int i = 0; i < count; i++) {
      keys[i] = first[bySecond[i]];
    }
    int[] order = of(keys, count);
    for (int i = 0; i < count; i++) {
      order[i] = bySecond[order[i]];
    }
    return order;
  }

  private static void distribute(long[] keys, int shift, int[] from, int[] to) {
    int[] next = new int[DIGIT_MASK + 2];
    for (int i = 0; i < from.length; i++) {
      next[((int) (keys[i] >>> shift) & DIGIT_MASK) + 1]++;
    }
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int index : from) {
      to[next[(int) (keys[index] >>> shift) & DIGIT_MASK]++] = index;
    }
  }

  private static int[] byInsertion(long[] keys, int[] order) {
    for (int index = 1; index < order.length; index++) {
      int at = index;
      for (; at > 0 && Long.compareUnsigned(keys[order[at - 1]], keys[index]) > 0; at--) {
        order[at] = order[at - 1];
      }
      order[at] = index;
    }
    return order;
  }
}
