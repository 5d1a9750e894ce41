package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.Host;

/**
 * Finds where a thread's stack ends in a sample's copy. The kernel copies on into whatever lies
 * above, which is often most of a sample and none of a recording's business. glibc keeps a thread's
 * descriptor right above its stack, and that has its own address and the thread's id.
 */
public final class StackTop {
  /**
   * Offsets in a descriptor.
   *
   * @param self of a word that points into the descriptor, at {@code selfTarget}
   */
  private record Layout(int stackPointer, int alignment, int self, int selfTarget, int threadId) {}

  /** On AArch64 that word heads the list of robust mutexes, which is nearly always empty. */
  private static final Layout LAYOUT =
      Host.architecture()
          .choose(new Layout(7, 64, 0x10, 0, 0x2d0), new Layout(31, 16, 0xe0, 0xe0, 0xd0));

  /** The kernel's number for it. */
  public static final int STACK_POINTER = LAYOUT.stackPointer;

  /** A copy of a stack. */
  public interface Copy {
    long wordAt(long offset);
  }

  private StackTop() {}

  /** How many bytes of the copy are stack. With no descriptor in sight, that is all of them. */
  public static long lengthIn(Sample sample) {
    long start = sample.hasUserRegisters() ? sample.userRegister(STACK_POINTER) : 0;
    return lengthIn(sample.userStack(), start, sample.tid());
  }

  /** The same for a copy of a thread's stack from the address {@code start} up. */
  public static long lengthIn(Bytes copy, long start, int tid) {
    return lengthIn(copy::u64, copy.size(), start, tid);
  }

  /** The same for a copy of {@code size} bytes that lies anywhere. */
  public static long lengthIn(Copy copy, long size, long start, int tid) {
    for (long at = -start & (LAYOUT.alignment - 1); at < size; at += LAYOUT.alignment) {
      if (isAt(copy, size, start, at, tid)) {
        return at;
      }
    }
    return size;
  }

  /** Whether the thread's descriptor is at this offset of the copy. */
  public static boolean isAt(Copy copy, long size, long start, long at, int tid) {
    return at + Math.max(LAYOUT.self, LAYOUT.threadId) + Long.BYTES <= size
        && copy.wordAt(at + LAYOUT.self) == start + at + LAYOUT.selfTarget
        && (int) copy.wordAt(at + LAYOUT.threadId) == tid;
  }
}
