package dev.footfall.internal.unwind;

/** Follows one walk, and may know words of the stack that the sample's copy lacks. */
public interface StackMemory {
  /**
   * The word at an address, or {@link StackFrame#UNKNOWN}.
   *
   * @param copied what the copy has there, or {@link StackFrame#UNKNOWN}
   */
  long load(long address, long copied);

  /** A step has led to this frame. */
  void reached(StackFrame caller);
}
