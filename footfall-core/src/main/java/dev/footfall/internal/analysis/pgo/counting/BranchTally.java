package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.PairCounts;
import java.util.Arrays;

/**
 * Counts each entry of a branch stack together with the run that followed it, so that one look-up
 * serves for both. Entries lie in the order in which they first came, which is mostly the order in
 * which they come again, and so they stay in the CPU's cache.
 */
final class BranchTally {
  private static final int SLOT_BITS = 16;
  private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;
  private static final int MAX_ENTRIES = 1 << (SLOT_BITS - 1);
  private static final int STRIDE = 5;

  private final BranchCounts counts = new BranchCounts();

  private final PairCounts firstHalf = new PairCounts();

  /** By hash, the number of an entry, from 1. */
  private final char[] slots = new char[1 << SLOT_BITS];

  /** From, to, the end of the run, the count, and its part in the first half. */
  private long[] entries = new long[STRIDE << Byte.SIZE];

  private int size;

  /** All ones while entries go to the first half too. */
  private long halfMask;

  /** Counts a branch, and the run from its target to {@code runEnd}. Any may be external. */
  void add(long from, long to, long runEnd, long count) {
    long hash = ((from << 21) + (to << 10) + runEnd + from) * 0x9e3779b97f4a7c15L;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    long[] known = entries;
    for (int number; (number = slots[slot]) != 0; slot = (slot + 1) & SLOT_MASK) {
      int at = STRIDE * (number - 1);
      if (known[at] == from && known[at + 1] == to && known[at + 2] == runEnd) {
        known[at + 3] = PairCounts.sum(known[at + 3], count);
        known[at + 4] += count & halfMask;
        return;
      }
    }
    insert(slot, from, to, runEnd, count);
  }

  /**
   * Counts a branch stack, newest first, that is laid out as {@link Sample#branches} has it.
   * Returns whether any of its ends is not external.
   */
  boolean addStack(long[] stack, int count, long repeats) {
    boolean inside = false;
    long newerSource = EXTERNAL;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      long from = stack[at];
      long to = stack[at + 1];
      if (from == EXTERNAL && to == EXTERNAL) {
        continue;
      }
      inside = true;
      add(from, to, newerSource, repeats);
      if ((stack[at + 2] & Sample.MISPREDICTED) != 0) {
        counts.addMispredictions(from, to, repeats);
      }
      newerSource = from;
    }
    return inside;
  }

  /** Says into which of the {@link Halves} the next entries go. */
  void deal(boolean toFirstHalf) {
    halfMask = toFirstHalf ? -1 : 0;
  }

  /** The ranges of the first half. */
  PairCounts firstHalf() {
    flush();
    return firstHalf;
  }

  /** All that was added so far. */
  BranchCounts counts() {
    flush();
    return counts;
  }

  private void insert(int slot, long from, long to, long runEnd, long count) {
    int at = STRIDE * size;
    if (at == entries.length) {
      entries = Arrays.copyOf(entries, 2 * at);
    }
    entries[at] = from;
    entries[at + 1] = to;
    entries[at + 2] = runEnd;
    entries[at + 3] = count;
    entries[at + 4] = count & halfMask;
    slots[slot] = (char) ++size;
    if (size == MAX_ENTRIES) {
      flush();
    }
  }

  private void flush() {
    for (int at = 0; at < STRIDE * size; at += STRIDE) {
      flushEntry(entries[at], entries[at + 1], entries[at + 2], entries[at + 3], entries[at + 4]);
    }
    if (size > 0) {
      Arrays.fill(slots, (char) 0);
      size = 0;
    }
  }

  private void flushEntry(long from, long to, long runEnd, long count, long inFirstHalf) {
    counts.addBranch(from, to, count);
    if (to != EXTERNAL && runEnd != EXTERNAL) {
      counts.addRange(to, runEnd, count);
      firstHalf.add(to, runEnd, Math.clamp(inFirstHalf, 0, count));
    }
  }
}
