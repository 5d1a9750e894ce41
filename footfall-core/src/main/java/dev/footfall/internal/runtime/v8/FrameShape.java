package dev.footfall.internal.runtime.v8;

/**
 * Where the caller of an interrupted instruction is. V8's code keeps a frame pointer, but not in a
 * prologue or an epilogue, nor on the quick paths of builtins and of bytecodes' handlers.
 *
 * @param returnRegister the DWARF number of the register with the return address, or {@link #NONE}
 * @param returnSlot otherwise, how far above the stack pointer that is
 * @param savedFpSlot how far above it the caller's frame pointer is, or {@link #NONE} if that is
 *     still in its register
 */
record FrameShape(int returnRegister, int returnSlot, int savedFpSlot) {
  static final int NONE = -1;

  /** The frame pointer is this code's own. */
  static final FrameShape FRAMED = new FrameShape(NONE, NONE, NONE);

  boolean isFramed() {
    return returnRegister == NONE && returnSlot == NONE;
  }

  /** How far above the stack pointer the caller's is, at least. */
  int callerSp() {
    return Math.max(returnSlot, savedFpSlot) == NONE
        ? 0
        : Math.max(returnSlot, savedFpSlot) + Long.BYTES;
  }
}
