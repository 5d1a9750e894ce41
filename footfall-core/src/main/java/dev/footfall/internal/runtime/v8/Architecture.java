package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.unwind.Abi;

/** All that differs between processors. The heap and finished frames are the same on each. */
interface Architecture {
  static Architecture of(Abi abi, RemoteMemory memory) {
    return abi == Abi.X86_64 ? new X86Frames(memory) : new Aarch64Frames(memory);
  }

  /**
   * Follows the code from an instruction until it builds a frame, gives one up, calls or returns.
   *
   * @param jumpsAway whether an indirect jump is taken to leave the function, and not as a switch
   */
  FrameShape shapeAt(long pc, boolean jumpsAway);

  /** As {@link #shapeAt}, in baseline code, which calls a builtin to build its frame. */
  FrameShape shapeInBaselineCode(long start, long pc);

  /** Whether the instruction before an address is a call. */
  boolean followsCall(long pc);

  /** The DWARF number of the register in which a function is given its closure. */
  int closureRegister();

  InstructionDecoder decoder();
}
