package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.X86Machine.R13;
import static dev.footfall.internal.isa.X86Machine.RBX;

import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Exit;
import dev.footfall.internal.unwind.Abi;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** HotSpot on x86-64. The method is in rbx. r13 passes the stack pointer, then has the bytecode. */
final class X86Port implements Port {
  private static final int SAMPLED_RBX = 1;

  private static final int DIRECT_CALL = 0xe8;
  private static final int DIRECT_CALL_LENGTH = 5;
  private static final int INDIRECT = 0xff;
  private static final int OPERATION_MASK = 0x38;
  private static final int OPERATION_CALL = 0x10;

  /** Of the opcode and what follows it: a register, then memory with 8- and 32-bit offsets. */
  private static final int[] INDIRECT_CALL_LENGTHS = {2, 3, 6};

  @Override
  public InstructionDecoder newDecoder() {
    return Isa.X86_64.newDecoder();
  }

  @Override
  public StackMachine newMachine(
      Registers registers, boolean interrupted, LongUnaryOperator stack) {
    long[] values = new long[X86Machine.REGISTER_COUNT];
    for (int i = 0; i < values.length; i++) {
      values[i] = registers.get(Abi.X86_64.dwarfNumber(i));
    }
    return new X86Machine(values, stack);
  }

  @Override
  public int sampledMethodRegister() {
    return SAMPLED_RBX;
  }

  @Override
  public long method(StackMachine machine) {
    return machine.register(RBX);
  }

  @Override
  public long bytecode(StackMachine machine) {
    return machine.register(R13);
  }

  @Override
  public long passedSp(StackMachine machine) {
    return machine.register(R13);
  }

  @Override
  public long callerSp(long passed, long callee) {
    boolean fits = Long.compareUnsigned(passed - callee, InterpreterFrame.MAX_LOCALS_SIZE) <= 0;
    return fits ? passed : StackMachine.UNKNOWN;
  }

  @Override
  public int bytecodeSlot() {
    return -64;
  }

  @Override
  public int localsSlot() {
    return -56;
  }

  @Override
  public boolean hasJustLinked(StackMachine machine) {
    return machine.fp() == machine.sp();
  }

  @Override
  public boolean isHalfBuilt(StackMachine machine) {
    long pushed = machine.fp() - machine.sp();
    return pushed >= 0 && pushed < -InterpreterFrame.METHOD;
  }

  @Override
  public long callerSpOfHalfBuilt(StackMachine machine) {
    return machine.fp() == machine.sp()
        ? passedSp(machine)
        : machine.load(machine.fp() + InterpreterFrame.CALLER_SP);
  }

  /** It pops the return address, restores the stack pointer, and jumps. */
  @Override
  public @Nullable CallerFrame returnOfInterpreter(Exit exit, StackMachine machine, long target) {
    return exit == Exit.INDIRECT_JUMP ? new CallerFrame(target, machine.sp(), machine.fp()) : null;
  }

  /** The stub has popped it. */
  @Override
  public long thrownAt(StackMachine machine) {
    return machine.stackWord(-1);
  }

  @Override
  public boolean followsCall(byte[] code, int offset) {
    if (offset >= DIRECT_CALL_LENGTH && (code[offset - DIRECT_CALL_LENGTH] & 0xff) == DIRECT_CALL) {
      return true;
    }
    for (int length : INDIRECT_CALL_LENGTHS) {
      if (offset >= length
          && (code[offset - length] & 0xff) == INDIRECT
          && (code[offset - length + 1] & OPERATION_MASK) == OPERATION_CALL) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long unsigned(long address) {
    return address;
  }
}
