package dev.footfall.internal.isa;

import dev.footfall.internal.dwarf.cfi.Expression;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Interprets instructions as far as they move addresses between the general registers and the
 * stack. Any other result is {@link #UNKNOWN}. That finds the caller of code that has no unwind
 * tables: interpret it until it returns. Registers are numbered as instructions encode them.
 */
public abstract sealed class StackMachine permits X86Machine, Aarch64Machine {
  /** A value that could not be worked out. It is the one that the unwinder has for that. */
  public static final long UNKNOWN = Expression.Machine.UNKNOWN;

  private record Store(long address, long value, @Nullable Store earlier) {}

  final long[] registers;
  private final LongUnaryOperator memory;
  private @Nullable Store stores;

  StackMachine(long[] registers, LongUnaryOperator memory) {
    this.registers = registers.clone();
    this.memory = memory;
  }

  StackMachine(StackMachine original) {
    this(original.registers, original.memory);
    stores = original.stores;
  }

  /** A machine that goes on by itself, for the other side of a branch. */
  public abstract StackMachine fork();

  public abstract long sp();

  public abstract long fp();

  /** Where a return would lead now. */
  public abstract long returnAddress();

  /** The stack pointer that a return would leave now. */
  public abstract long spAfterReturn();

  /** Where the indirect jump that was just decoded leads. */
  public abstract long jumpTarget(InstructionDecoder decoder);

  /** Runs the instruction that was just decoded, which must not be a branch. */
  public abstract void execute(InstructionDecoder decoder);

  /** Goes on as after a call that has returned. */
  public void passCall() {}

  public final long register(int number) {
    return registers[number];
  }

  public final long load(long address) {
    if (address == UNKNOWN) {
      return UNKNOWN;
    }
    for (Store store = stores; store != null; store = store.earlier) {
      if (store.address == address) {
        return store.value;
      }
    }
    return memory.applyAsLong(address);
  }

  /** The word {@code index} places above the stack pointer. */
  public final long stackWord(int index) {
    return load(plus(sp(), (long) index * Long.BYTES));
  }

  final void store(long address, long value) {
    stores = new Store(address, value, stores);
  }

  static long plus(long value, long distance) {
    return value == UNKNOWN || distance == UNKNOWN ? UNKNOWN : value + distance;
  }
}
