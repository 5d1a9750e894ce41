package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/**
 * Finds where a thread's stack ends in a sample's copy. The kernel copies on into whatever lies
 * above, which is often most of a sample and none of a recording's business. On x86-64, glibc keeps
 * a thread's descriptor right above its stack, and that has its own address and the thread's id.
 */
final class StackTop {
  private static final int STACK_POINTER = 7;
  private static final int ALIGNMENT = 64;
  private static final int SELF = 0x10;
  private static final int THREAD_ID = 0x2d0;

  private StackTop() {}

  /** How many bytes of the copy are stack. With no descriptor in sight, that is all of them. */
  static long lengthIn(Sample sample) {
    Bytes copy = sample.userStack();
    long start = sample.hasUserRegisters() ? sample.userRegister(STACK_POINTER) : 0;
    for (long at = -start & (ALIGNMENT - 1);
        copy.contains(at, THREAD_ID + Integer.BYTES);
        at += ALIGNMENT) {
      if (copy.u64(at + SELF) == start + at && copy.i32(at + THREAD_ID) == sample.tid()) {
        return at;
      }
    }
    return copy.size();
  }
}
