package dev.footfall.internal.isa;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import dev.footfall.internal.dwarf.cfi.Expression;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs x86-64 instructions on paper, as far as they move addresses between the general registers
 * and the stack. Any other result is {@link #UNKNOWN}. That finds the caller of code that has no
 * unwind tables: run it until it returns.
 */
public final class X86Machine {
  /** A value that could not be worked out. It is the one that the unwinder has for that. */
  public static final long UNKNOWN = Expression.Machine.UNKNOWN;

  /** Registers are numbered as instructions encode them. */
  public static final int REGISTER_COUNT = 16;

  public static final int RAX = 0;
  public static final int RBX = 3;
  public static final int RSP = 4;
  public static final int RBP = 5;
  public static final int R13 = 13;

  private record Store(long address, long value, @Nullable Store earlier) {}

  private final long[] registers;
  private final LongUnaryOperator memory;
  private @Nullable Store stores;

  /**
   * Starts from a copy of {@code registers}.
   *
   * @param memory gives the word at an address, or {@link #UNKNOWN}
   */
  public X86Machine(long[] registers, LongUnaryOperator memory) {
    this.registers = registers.clone();
    this.memory = memory;
  }

  /** A machine that goes on by itself, for the other side of a branch. */
  public X86Machine fork() {
    X86Machine other = new X86Machine(registers, memory);
    other.stores = stores;
    return other;
  }

  public long register(int number) {
    return registers[number];
  }

  public long load(long address) {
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
  public long stackWord(int index) {
    return load(plus(registers[RSP], (long) index * Long.BYTES));
  }

  /** Where the indirect jump that was just decoded leads. */
  public long jumpTarget(X86Decoder decoder) {
    return operand(decoder.instruction(), 0);
  }

  /** Runs the instruction that was just decoded, which must not be a branch. */
  public void execute(X86Decoder decoder) {
    Instruction instruction = decoder.instruction();
    switch (instruction.getMnemonic()) {
      case Mnemonic.PUSH -> push(operand(instruction, 0));
      case Mnemonic.PUSHFQ -> push(UNKNOWN);
      case Mnemonic.POP -> assign(instruction, pop());
      case Mnemonic.POPFQ -> pop();
      case Mnemonic.LEAVE -> {
        registers[RSP] = registers[RBP];
        registers[RBP] = pop();
      }
      case Mnemonic.MOV -> assign(instruction, operand(instruction, 1));
      case Mnemonic.LEA -> assign(instruction, address(instruction));
      case Mnemonic.ADD, Mnemonic.SUB, Mnemonic.AND -> assign(instruction, compute(instruction));
      case Mnemonic.CMP, Mnemonic.TEST, Mnemonic.BT, Mnemonic.NOP -> {}
      default -> {
        if (instruction.getOpCount() > 0 && instruction.getOp0Kind() == OpKind.REGISTER) {
          assign(instruction, UNKNOWN);
        }
      }
    }
  }

  private long compute(Instruction instruction) {
    long left = operand(instruction, 0);
    long right = operand(instruction, 1);
    if (left == UNKNOWN || right == UNKNOWN) {
      return UNKNOWN;
    }
    return switch (instruction.getMnemonic()) {
      case Mnemonic.ADD -> left + right;
      case Mnemonic.SUB -> left - right;
      default -> left & right;
    };
  }

  private void push(long value) {
    registers[RSP] = plus(registers[RSP], -Long.BYTES);
    stores = new Store(registers[RSP], value, stores);
  }

  private long pop() {
    long value = load(registers[RSP]);
    registers[RSP] = plus(registers[RSP], Long.BYTES);
    return value;
  }

  private long operand(Instruction instruction, int index) {
    return switch (instruction.getOpKind(index)) {
      case OpKind.REGISTER -> wide(instruction.getOpRegister(index));
      case OpKind.MEMORY -> load(address(instruction));
      case OpKind.IMMEDIATE8TO64, OpKind.IMMEDIATE32TO64, OpKind.IMMEDIATE64 ->
          instruction.getImmediate(index);
      default -> UNKNOWN;
    };
  }

  private void assign(Instruction instruction, long value) {
    if (instruction.getOp0Kind() == OpKind.MEMORY) {
      // Adding zero to the stack is a memory fence, and a narrower store is of no address.
      if (instruction.getMnemonic() == Mnemonic.MOV) {
        stores = new Store(address(instruction), value, stores);
      }
      return;
    }
    int target = instruction.getOp0Register();
    if (Register.isGPR64(target)) {
      registers[target - Register.RAX] = value;
    } else if (Register.isGPR(target)) {
      registers[Register.getFullRegister(target) - Register.RAX] = UNKNOWN;
    }
  }

  private long address(Instruction instruction) {
    return instruction.getMemoryIndex() == Register.NONE
        ? plus(wide(instruction.getMemoryBase()), instruction.getMemoryDisplacement64())
        : UNKNOWN;
  }

  private long wide(int register) {
    return Register.isGPR64(register) ? registers[register - Register.RAX] : UNKNOWN;
  }

  private static long plus(long value, long distance) {
    return value == UNKNOWN ? UNKNOWN : value + distance;
  }
}
