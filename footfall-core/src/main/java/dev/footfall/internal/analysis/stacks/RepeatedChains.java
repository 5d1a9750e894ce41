package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.PairIndex;

/**
 * Remembers which stack a sample's call chain came to, and for what time that holds. Most samples
 * of a long recording repeat an earlier one, and are then counted without a look at their frames.
 * It is a direct-mapped cache, and one thread's own.
 *
 * <p>A chain is known by a 64-bit hash. Even a million chains have less than one chance in ten
 * million that any two are confused. Keeping them to compare takes as long as resolving them again,
 * since the copies outgrow the processor's cache.
 */
final class RepeatedChains {
  static final int UNKNOWN = -1;

  private static final int HASH = 0;

  /** The number of its period plus one, so that 0 is a free slot, and its stack. */
  private static final int PERIOD_AND_STACK = 1;

  private static final int SLOT_WORDS = 2;
  private static final int MOST_SLOTS = 1 << 17;
  private static final int SAMPLES_PER_SLOT = 4;

  private final long[] slots;

  /** Each is {@code [from, until)}. Most chains share a few, which keeps the slots small. */
  private final PairIndex periods = new PairIndex();

  // Of the sample that was last looked for.
  private long hash;
  private int slot;

  /** For a thread that will see about so many samples. */
  RepeatedChains(long samples) {
    int wanted = Math.clamp(samples / SAMPLES_PER_SLOT, 1, MOST_SLOTS);
    slots = new long[SLOT_WORDS * Integer.highestOneBit(wanted)];
  }

  /** The stack that was kept for such a sample of this thread, or {@link #UNKNOWN}. */
  int find(Sample sample, int thread, long moment) {
    hash = hashOf(sample, thread);
    slot = (int) hash & (slots.length - SLOT_WORDS);
    long entry = slots[slot + PERIOD_AND_STACK];
    if (entry == 0 || slots[slot + HASH] != hash) {
      return UNKNOWN;
    }
    int period = (int) (entry >>> 32) - 1;
    return moment >= periods.first(period) && moment < periods.second(period)
        ? (int) entry
        : UNKNOWN;
  }

  /**
   * Keeps the stack of the sample that was just not found, for the moments {@code [from, until)}.
   */
  void keep(int stack, long from, long until) {
    slots[slot + HASH] = hash;
    slots[slot + PERIOD_AND_STACK] = (periods.intern(from, until) + 1L) << 32 | stack;
  }

  /** The terms do not depend on each other, so the processor works on several at once. */
  private static long hashOf(Sample sample, int thread) {
    long sum =
        stir(stir(salt((long) thread << 32 | (sample.pid() & 0xffffffffL), 1)))
            + stir(stir(salt((long) sample.event().index() << 32 | sample.cpuMode().misc(), 2)))
            + stir(stir(salt(sample.ip(), 3)));
    for (int i = sample.callChainLength() - 1; i >= 0; i--) {
      sum += stir(stir(salt(sample.callChain(i), 4 + i)));
    }
    return sum;
  }

  // The quick compiler inlines these two, and would not inline one method that did it all.

  private static long salt(long value, long position) {
    return value + position * 0x9e3779b97f4a7c15L;
  }

  private static long stir(long value) {
    long product = value * 0xbf58476d1ce4e5b9L;
    return product ^ product >>> 32;
  }
}
