package dev.footfall.profiles;

/** How a sample's callers are recorded, named as {@code --call-graph} has it. More may be added. */
public enum CallGraphMethod {
  /** They are not. */
  NONE,
  /** Through frame pointers, which is cheapest where all code keeps them. */
  FP,
  /** In a copy of the stack, which works for any code. See {@link ProfileRecorder#stackBytes}. */
  DWARF,
  /** From the processor's branch records, where it has them. */
  LBR,
  /**
   * As {@link #DWARF}, but each stack is unwound while recording and stored as a call chain, so
   * none of the program's memory reaches the file. The default.
   */
  AUTO
}
