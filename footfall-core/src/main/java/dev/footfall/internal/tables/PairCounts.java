package dev.footfall.internal.tables;

import java.util.ArrayList;
import java.util.List;

/** Counts pairs of 64-bit values, with no object a pair. Not thread-safe. */
public final class PairCounts {
  /** One pair and how often it came. Pairs are ordered as unsigned numbers. */
  public record Entry(long first, long second, long count) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      int order = Long.compareUnsigned(first, other.first);
      return order != 0 ? order : Long.compareUnsigned(second, other.second);
    }
  }

  /** Receives pairs. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long first, long second, long count);
  }

  private static final int STRIDE = 3;

  /** A merge has 16 tables for each binary, and most stay empty. */
  private static final int INITIAL_BITS = 1;

  /** A smaller table grows fourfold, since moving its pairs costs more than the room. */
  private static final int SMALL_BITS = 12;

  private long[] slots = new long[STRIDE << INITIAL_BITS]; // first, second, count; free if 0
  private int bits = INITIAL_BITS;
  private int size;

  /** The sum of two counts that are not negative. It stops at the largest instead of wrapping. */
  public static long sum(long a, long b) {
    return a + b < 0 ? Long.MAX_VALUE : a + b;
  }

  /** As {@link #sum}, for a product. */
  public static long product(long a, long b) {
    return Math.multiplyHigh(a, b) != 0 || a * b < 0 ? Long.MAX_VALUE : a * b;
  }

  /** Adds {@code count}, which is not negative. */
  public void add(long first, long second, long count) {
    int at = find(first, second);
    if (slots[at + 2] != 0) {
      slots[at + 2] = sum(slots[at + 2], count);
    } else if (count != 0) {
      insert(at, first, second, count);
    }
  }

  public void addAll(PairCounts other) {
    // Taking another table's pairs in its order would pile them up in a smaller one.
    grow(other.bits);
    other.forEach(this::add);
  }

  /** Makes room for this many distinct pairs in all. */
  public void reserve(int pairs) {
    grow(Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, pairs) - 1) + 1);
  }

  public long get(long first, long second) {
    return slots[find(first, second) + 2];
  }

  /** How many distinct pairs there are. */
  public int size() {
    return size;
  }

  /** The sum of all counts. */
  public long total() {
    long total = 0;
    for (int at = 0; at < slots.length; at += STRIDE) {
      total = sum(total, slots[at + 2]);
    }
    return total;
  }

  /** Visits the pairs in no fixed order. */
  public void forEach(Visitor visitor) {
    for (int at = 0; at < slots.length; at += STRIDE) {
      if (slots[at + 2] != 0) {
        visitor.visit(slots[at], slots[at + 1], slots[at + 2]);
      }
    }
  }

  public List<Entry> sorted() {
    List<Entry> entries = new ArrayList<>(size);
    forEach((first, second, count) -> entries.add(new Entry(first, second, count)));
    entries.sort(null);
    return entries;
  }

  private int find(long first, long second) {
    long hash = (first * 0x9e3779b97f4a7c15L + second) * 0xc2b2ae3d27d4eb4fL;
    int mask = (1 << bits) - 1;
    for (int slot = (int) (hash >>> 32) & mask; ; slot = (slot + 1) & mask) {
      int at = slot * STRIDE;
      if ((slots[at] == first && slots[at + 1] == second) || slots[at + 2] == 0) {
        return at;
      }
    }
  }

  private void insert(int at, long first, long second, long count) {
    slots[at] = first;
    slots[at + 1] = second;
    slots[at + 2] = count;
    if (++size > 1 << (bits - 1)) {
      grow(bits + (bits < SMALL_BITS ? 2 : 1));
    }
  }

  private void grow(int leastBits) {
    if (leastBits <= bits) {
      return;
    }
    long[] old = slots;
    slots = new long[Math.toIntExact((long) STRIDE << leastBits)];
    bits = leastBits;
    for (int at = 0; at < old.length; at += STRIDE) {
      if (old[at + 2] != 0) {
        System.arraycopy(old, at, slots, find(old[at], old[at + 1]), STRIDE);
      }
    }
  }
}
