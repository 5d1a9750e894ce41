package dev.footfall.internal.isa;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import java.util.function.LongUnaryOperator;

/** The {@link StackMachine} of x86-64. */
public final class X86Machine extends StackMachine {
  public static final int REGISTER_COUNT = 16;

  public static final int RAX = 0;
  public static final int RBX = 3;
  public static final int RSP = 4;
  public static final int RBP = 5;
  public static final int R13 = 13;

  /**
   * Starts from a copy of {@code registers}.
   *
   * @param memory gives the word at an address, or {@link #UNKNOWN}
   */
  public X86Machine(long[] registers, LongUnaryOperator memory) {
    super(registers, memory);
  }

  private X86Machine(X86Machine original) {
    super(original);
  }

  @Override
  public X86Machine fork() {
    return new X86Machine(this);
  }

  @Override
  public long sp() {
    return registers[RSP];
  }

  @Override
  public long fp() {
    return registers[RBP];
  }

  @Override
  public long returnAddress() {
    return stackWord(0);
  }

  @Override
  public long spAfterReturn() {
    return plus(sp(), Long.BYTES);
  }

  @Override
  public long jumpTarget(InstructionDecoder decoder) {
    return operand(((X86Decoder) decoder).instruction(), 0);
  }

  @Override
  public void execute(InstructionDecoder decoder) {
    Instruction instruction = ((X86Decoder) decoder).instruction();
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
    store(registers[RSP], value);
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
        store(address(instruction), value);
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
}
