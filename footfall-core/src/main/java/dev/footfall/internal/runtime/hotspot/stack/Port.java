package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.StackFrame;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What differs between HotSpot's ports. Slots are in bytes from an interpreted frame's pointer. */
public sealed interface Port permits X86Port, Aarch64Port {
  static Port of(Abi abi) {
    return switch (abi) {
      case X86_64 -> new X86Port();
      case AARCH64 -> new Aarch64Port();
    };
  }

  InstructionDecoder newDecoder();

  /**
   * A machine in the state of a frame.
   *
   * @param registers gives each by DWARF's number
   * @param interrupted false for a frame that waits in a call
   */
  StackMachine newMachine(Registers registers, boolean interrupted, LongUnaryOperator stack);

  /** As {@link StackFrame#register}. */
  interface Registers {
    long get(int number);
  }

  /** The kernel's number of the register that has the method while its frame is being built. */
  int sampledMethodRegister();

  long method(StackMachine machine);

  /** The address of the current bytecode. */
  long bytecode(StackMachine machine);

  /** The caller's stack pointer, which a call passes on before the stack is extended. */
  long passedSp(StackMachine machine);

  /**
   * The stack pointer with which a caller goes on, from the one that it passed to a frame at {@code
   * callee}. {@link StackFrame#UNKNOWN} if more than arguments and locals would lie between them.
   */
  long callerSp(long passed, long callee);

  /** The slot with the address of the current bytecode as of the last call, from JDK 11 on. */
  int bytecodeSlot();

  /** The slot that tells where the locals start, from JDK 11 on. */
  int localsSlot();

  /** Whether a new value of the frame pointer is that of a frame that is being built. */
  boolean hasJustLinked(StackMachine machine);

  /** Whether an interpreted frame that is being built has its frame pointer, and lacks slots. */
  boolean isHalfBuilt(StackMachine machine);

  /** The caller's stack pointer, for such a frame. */
  long callerSpOfHalfBuilt(StackMachine machine);

  /** The caller, if this exit of the interpreter's code is a method's return. */
  @Nullable CallerFrame returnOfInterpreter(
      ExitSearch.Exit exit, StackMachine machine, long target);

  /** The return address at the jump to a handler, in a stub that passes an exception on. */
  long thrownAt(StackMachine machine);

  boolean followsCall(byte[] code, int offset);

  /** A return address without its signature. */
  long unsigned(long address);
}
