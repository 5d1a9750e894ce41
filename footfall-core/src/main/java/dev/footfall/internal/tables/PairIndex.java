package dev.footfall.internal.tables;

import java.util.Arrays;

/** Numbers pairs of 64-bit values from 0, in the order they first came. Not thread-safe. */
public final class PairIndex {
  private long[] pairs = new long[32];
  private int[] slots = new int[32]; // a pair's number plus one, or 0
  private int size;

  /** The pair's number, which is {@link #size} as it was before if the pair is new. */
  public int intern(long first, long second) {
    int slot = find(first, second);
    return slots[slot] != 0 ? slots[slot] - 1 : insert(slot, first, second);
  }

  public int size() {
    return size;
  }

  public long first(int number) {
    return pairs[2 * number];
  }

  public long second(int number) {
    return pairs[2 * number + 1];
  }

  private int find(long first, long second) {
    long hash = (first * 0x9e3779b97f4a7c15L + second) * 0xc2b2ae3d27d4eb4fL;
    int mask = slots.length - 1;
    for (int slot = (int) (hash >>> 32) & mask; ; slot = (slot + 1) & mask) {
      int at = 2 * (slots[slot] - 1);
      if (at < 0 || (pairs[at] == first && pairs[at + 1] == second)) {
        return slot;
      }
    }
  }

  private int insert(int slot, long first, long second) {
    pairs[2 * size] = first;
    pairs[2 * size + 1] = second;
    slots[slot] = ++size;
    if (2 * size == slots.length) {
      pairs = Arrays.copyOf(pairs, Math.multiplyExact(2, pairs.length));
      slots = new int[pairs.length];
      for (int number = 0; number < size; number++) {
        slots[find(first(number), second(number))] = number + 1;
      }
    }
    return size - 1;
  }
}
