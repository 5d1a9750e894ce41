package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.StackTop;

/**
 * Remembers where threads' stacks end. Where other memory follows, the kernel fills every copy, and
 * most of a backlog would be that.
 */
final class StackTops {
  private static final int SLOTS = 1 << 10;

  /** A stack that has shown no end is searched again only after so many long copies. */
  private static final int PATIENCE = 64;

  private static final int LONG_COPY = 24 << 10;

  // By a thread's id. A top is checked before each use, so threads may share a slot.
  private final long[] tops = new long[SLOTS];
  private final int[] waits = new int[SLOTS];

  /**
   * How much of the oldest sample's copy is stack.
   *
   * @param copy its offset in the record
   * @param attr says which registers lie before it
   */
  int lengthIn(Ring ring, int copy, int size, EventAttr attr) {
    if (size < LONG_COPY) {
      return size;
    }
    long start = startOf(ring, copy, attr);
    int tid = ring.i32(RecordPatch.SAMPLE_TID);
    int slot = tid & (SLOTS - 1);
    StackTop.Copy words = offset -> ring.u64(copy + (int) offset);
    long known = tops[slot] - start;
    if (known >= 0 && StackTop.isAt(words, size, start, known, tid)) {
      return (int) known;
    }
    if (waits[slot]-- > 0) {
      return size;
    }
    int length = (int) StackTop.lengthIn(words, size, start, tid);
    tops[slot] = length < size ? start + length : tops[slot];
    waits[slot] = length < size ? 0 : PATIENCE;
    return length;
  }

  /** The address of the copy's first byte, which is the sample's stack pointer. */
  static long startOf(Ring ring, int copy, EventAttr attr) {
    int registers = copy - Long.BYTES * (1 + Long.bitCount(attr.userRegisterMask()));
    return ring.u64(registers + Long.BYTES * StackTop.STACK_POINTER);
  }
}
