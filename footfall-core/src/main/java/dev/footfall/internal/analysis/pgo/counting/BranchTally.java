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
  private static final int SECOND_HALF = 3;
  private static final int FIRST_HALF = 4;
  private static final int STRIDE = 5;

  private final BranchCounts counts = new BranchCounts();

  private final PairCounts firstHalf = new PairCounts();

  /** By hash, the number of an entry, from 1. */
  private final char[] slots = new char[1 << SLOT_BITS];

  /** From, to, the end of the run, and the counts in the second half and in the first. */
  private long[] entries = new long[STRIDE << Byte.SIZE];

  private int size;

  /** Which word of an entry is counted in. */
  private int countWord = SECOND_HALF;

  /**
   * Counts a branch stack, newest first, that is laid out as {@link Sample#branches} has it.
   * Returns whether any of its ends is not external. It is one loop, since a short run has only the
   * quick compiler, which inlines little.
   */
  boolean addStack(long[] stack, int count, long repeats) {
    boolean inside = false;
    long runEnd = EXTERNAL;
    long[] known = entries;
    char[] numbers = slots;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      long from = stack[at];
      long to = stack[at + 1];
      if (from == EXTERNAL && to == EXTERNAL) {
        continue;
      }
      long hash = ((from << 21) + (to << 10) + runEnd + from) * 0x9e3779b97f4a7c15L;
      for (int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS)); ; slot = (slot + 1) & SLOT_MASK) {
        int entry = STRIDE * (numbers[slot] - 1);
        if (entry < 0) {
          insert(slot, from, to, runEnd, repeats);
          known = entries;
          break;
        } else if (known[entry] == from && known[entry + 1] == to && known[entry + 2] == runEnd) {
          known[entry + countWord] = PairCounts.sum(known[entry + countWord], repeats);
          break;
        }
      }
      if ((stack[at + 2] & Sample.MISPREDICTED) != 0) {
        counts.addMispredictions(from, to, repeats);
      }
      inside = true;
      runEnd = from;
    }
    return inside;
  }

  /** Says into which of the {@link Halves} the next entries go. */
  void deal(boolean toFirstHalf) {
    countWord = toFirstHalf ? FIRST_HALF : SECOND_HALF;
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
    entries[at + SECOND_HALF] = entries[at + FIRST_HALF] = 0;
    entries[at + countWord] = count;
    slots[slot] = (char) ++size;
    if (size == MAX_ENTRIES) {
      flush();
    }
  }

  private void flush() {
    for (int at = 0; at < STRIDE * size; at += STRIDE) {
      long inFirstHalf = entries[at + FIRST_HALF];
      long count = PairCounts.sum(entries[at + SECOND_HALF], inFirstHalf);
      flushEntry(entries[at], entries[at + 1], entries[at + 2], count, inFirstHalf);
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
      firstHalf.add(to, runEnd, inFirstHalf);
    }
  }
}
