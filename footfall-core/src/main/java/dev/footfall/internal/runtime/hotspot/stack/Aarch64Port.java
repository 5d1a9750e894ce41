package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.isa.Aarch64Machine;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Exit;
import dev.footfall.internal.unwind.Abi;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** HotSpot on AArch64. */
final class Aarch64Port implements Port {
  private static final int METHOD = 12;
  private static final int BYTECODE = 22;
  private static final int PASSED_SP = 19;
  private static final int PASSED_SP_UP_TO_JDK_17 = 13;

  /** Where the stubs that pass an exception on leave the address at which it was thrown. */
  private static final int THROWN_AT = 3;

  /** What a method's entry allocates below the frame pointer, before it sets that. */
  private static final int FIXED_SLOTS_SIZE = 80;

  @Override
  public InstructionDecoder newDecoder() {
    return Isa.AARCH64.newDecoder();
  }

  @Override
  public StackMachine newMachine(
      Registers registers, boolean interrupted, LongUnaryOperator stack) {
    long[] values = new long[Aarch64Machine.REGISTER_COUNT];
    for (int i = 0; i < values.length; i++) {
      values[i] = registers.get(i);
    }
    StackMachine machine = new Aarch64Machine(values, stack);
    if (!interrupted) {
      machine.passCall();
    }
    return machine;
  }

  @Override
  public int sampledMethodRegister() {
    return METHOD;
  }

  @Override
  public long method(StackMachine machine) {
    return machine.register(METHOD);
  }

  @Override
  public long bytecode(StackMachine machine) {
    return machine.register(BYTECODE);
  }

  @Override
  public long passedSp(StackMachine machine) {
    long value = machine.register(PASSED_SP);
    return callerSp(value, machine.sp()) != StackMachine.UNKNOWN
        ? value
        : machine.register(PASSED_SP_UP_TO_JDK_17);
  }

  /** An interpreted caller has room for its largest expression stack, which a callee takes over. */
  @Override
  public long callerSp(long passed, long callee) {
    long most = InterpreterFrame.MAX_LOCALS_SIZE;
    return passed >= callee - most && passed <= callee + most
        ? Math.max(passed, callee)
        : StackMachine.UNKNOWN;
  }

  @Override
  public int bytecodeSlot() {
    return -72;
  }

  @Override
  public int localsSlot() {
    return -64;
  }

  /** A return, too, changes it, but to a frame that has another return address. */
  @Override
  public boolean hasJustLinked(StackMachine machine) {
    long saved = machine.load(machine.fp() + Long.BYTES);
    long slots = machine.fp() - machine.sp();
    return saved == machine.returnAddress() && slots > 0 && slots <= FIXED_SLOTS_SIZE;
  }

  /** The entry ends by making room for the expression stack, which a native method lacks. */
  @Override
  public boolean isHalfBuilt(StackMachine machine) {
    return machine.fp() - machine.sp() == FIXED_SLOTS_SIZE
        && callerSp(passedSp(machine), machine.fp()) != StackMachine.UNKNOWN;
  }

  @Override
  public long callerSpOfHalfBuilt(StackMachine machine) {
    return passedSp(machine);
  }

  /** Any other indirect jump goes to the next bytecode's template, or to a callee. */
  @Override
  public @Nullable CallerFrame returnOfInterpreter(Exit exit, StackMachine machine, long target) {
    return target == machine.returnAddress() ? ExitRules.onTop(machine) : null;
  }

  @Override
  public long thrownAt(StackMachine machine) {
    long link = machine.returnAddress();
    return link != StackMachine.UNKNOWN ? link : machine.register(THROWN_AT);
  }

  @Override
  public boolean followsCall(byte[] code, int offset) {
    Flow flow =
        offset < Integer.BYTES
            ? Flow.INVALID
            : newDecoder().decode(code, offset - Integer.BYTES, offset, 0);
    return flow == Flow.CALL || flow == Flow.INDIRECT_CALL;
  }

  @Override
  public long unsigned(long address) {
    return Abi.AARCH64.withoutSignature(address);
  }
}
