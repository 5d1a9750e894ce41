package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.perfdata.Sample;

/**
 * Remembers which stack a sample's call chain came to, and for what time that holds. Most samples
 * of a long recording repeat an earlier one, and are then counted without a look at their frames.
 * It is a direct-mapped cache, and one thread's own.
 *
 * <p>A chain is known by its sampled address and a 64-bit hash of the rest. Even a million chains
 * with one address have less than one chance in ten million that any two are confused. Keeping them
 * to compare takes as long as resolving them again, since the copies outgrow the processor's cache.
 */
final class RepeatedChains {
  static final int UNKNOWN = -1;

  private static final int HASH = 0;
  private static final int FROM = 1;
  private static final int UNTIL = 2;
  private static final int ADDRESS_AND_STACK = 3;
  private static final int SLOT_WORDS = 4;

  private static final int MOST_SLOTS = 1 << 17;
  private static final int SAMPLES_PER_SLOT = 4;

  private final long[] slots;

  // Of the sample that was last looked for.
  private long hash;
  private int address;
  private int slot;

  /** For a thread that will see about so many samples. */
  RepeatedChains(long samples) {
    int wanted = Math.clamp(samples / SAMPLES_PER_SLOT, 1, MOST_SLOTS);
    slots = new long[SLOT_WORDS * Integer.highestOneBit(wanted)];
  }

  /** The stack that was kept for such a sample of this thread, or {@link #UNKNOWN}. */
  int find(Sample sample, int thread, long moment) {
    long sum =
        mix((long) thread << 32 | (sample.pid() & 0xffffffffL), 1)
            + mix((long) sample.event().index() << 32 | sample.cpuMode().misc(), 2)
            + mix(sample.ip(), 3);
    for (int i = 0; i < sample.callChainLength(); i++) {
      sum += mix(sample.callChain(i), 4 + i);
    }
    hash = sum;
    address = (int) sample.ip();
    slot = (int) sum & (slots.length - SLOT_WORDS);
    long entry = slots[slot + ADDRESS_AND_STACK];
    boolean isKept = slots[slot + HASH] == sum && (int) (entry >>> 32) == address;
    return isKept && moment >= slots[slot + FROM] && moment < slots[slot + UNTIL]
        ? (int) entry
        : UNKNOWN;
  }

  /**
   * Keeps the stack of the sample that was just not found, for the moments {@code [from, until)}.
   */
  void keep(int stack, long from, long until) {
    slots[slot + HASH] = hash;
    slots[slot + FROM] = from;
    slots[slot + UNTIL] = until;
    slots[slot + ADDRESS_AND_STACK] = (long) address << 32 | stack;
  }

  /** The terms do not depend on each other, so the processor works on several at once. */
  private static long mix(long value, long position) {
    long mixed = (value + position * 0x9e3779b97f4a7c15L) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ mixed >>> 32) * 0x94d049bb133111ebL;
    return mixed ^ mixed >>> 32;
  }
}
