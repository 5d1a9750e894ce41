package dev.footfall.internal.unwind;

/**
 * Finds the registers that a walk needs of a blocked thread, of which the kernel tells only the
 * stack pointer and the instruction.
 */
sealed interface RegisterSearch permits X86RegisterSearch, Aarch64RegisterSearch {
  /** Gives the innermost frame its return address, if that is in a register. */
  default void restoreReturnAddress(StackFrame frame) {}

  /** Gives a frame its frame pointer, which no callee has saved. Returns whether one was found. */
  boolean restoreFramePointer(StackFrame frame);
}
