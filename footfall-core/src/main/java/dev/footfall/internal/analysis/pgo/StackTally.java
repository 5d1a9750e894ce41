package dev.footfall.internal.analysis.pgo;

import static dev.footfall.internal.model.BranchCounts.EXTERNAL;

import dev.footfall.internal.model.BranchCounts;
import dev.footfall.internal.model.PairCounts;

/**
 * Counts each entry of a branch stack together with the run that followed it. A few thousand of
 * those come again and again, so they gather in a small cache, where one look serves for both.
 */
final class StackTally {
  private static final int SLOT_BITS = 14;
  private static final int STRIDE = 4;

  private final BranchCounts counts = new BranchCounts();
  private final long[] slots = new long[STRIDE << SLOT_BITS]; // from, to, end of the run, count

  /** Counts a branch, and the run from its target to {@code runEnd}. Any may be external. */
  void add(long from, long to, long runEnd, long count) {
    long hash = ((from << 21) + (to << 10) + runEnd + from) * 0x9e3779b97f4a7c15L;
    int at = STRIDE * (int) (hash >>> (Long.SIZE - SLOT_BITS));
    long[] cache = slots;
    if (cache[at] != from || cache[at + 1] != to || cache[at + 2] != runEnd) {
      evict(at);
      cache[at] = from;
      cache[at + 1] = to;
      cache[at + 2] = runEnd;
    }
    cache[at + 3] = PairCounts.sum(cache[at + 3], count);
  }

  void addMispredictions(long from, long to, long count) {
    counts.addMispredictions(from, to, count);
  }

  /** All that was added so far. */
  BranchCounts counts() {
    for (int at = 0; at < slots.length; at += STRIDE) {
      evict(at);
    }
    return counts;
  }

  private void evict(int at) {
    long count = slots[at + 3];
    if (count != 0) {
      counts.addBranch(slots[at], slots[at + 1], count);
      if (slots[at + 1] != EXTERNAL && slots[at + 2] != EXTERNAL) {
        counts.addRange(slots[at + 1], slots[at + 2], count);
      }
      slots[at + 3] = 0;
    }
  }
}
