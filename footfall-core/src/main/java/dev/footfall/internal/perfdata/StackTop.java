package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/**
 * Finds where a thread's stack ends in a sample's copy. The kernel copies on into whatever lies
 * above, which is often most of a sample and none of a recording's business. On x86-64, glibc keeps
 * a thread's descriptor right above its stack, and that has its own address and the thread's id.
 */
public final class StackTop {
  /** The kernel's number for it. */
  public static final int STACK_POINTER = 7;

  private static final int ALIGNMENT = 64;
  private static final int SELF = 0x10;
  private static final int THREAD_ID = 0x2d0;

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
    for (long at = -start & (ALIGNMENT - 1); at < size; at += ALIGNMENT) {
      if (isAt(copy, size, start, at, tid)) {
        return at;
      }
    }
    return size;
  }

  /** Whether the thread's descriptor is at this offset of the copy. */
  public static boolean isAt(Copy copy, long size, long start, long at, int tid) {
    return at + THREAD_ID + Long.BYTES <= size
        && copy.wordAt(at + SELF) == start + at
        && (int) copy.wordAt(at + THREAD_ID) == tid;
  }
}
