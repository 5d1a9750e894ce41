package dev.footfall.internal.isa;

import com.github.icedland.iced.x86.ConditionCode;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.InstructionInfoOptions;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedRegister;
import dev.footfall.internal.isa.Effect.Condition;
import dev.footfall.internal.isa.Effect.Flags;

/** Describes the instruction that an {@link X86Decoder} holds as an {@link Effect}. */
final class X86Effects {
  /**
   * A call is taken to change only rax. Compilers keep values in the other scratch registers when
   * they know the callee, and never use one that it did change.
   */
  private static final Effect CALL = new Effect.Clobber(1, Flags.UNKNOWN);

  private final Instruction instruction;
  private final InstructionInfoFactory accesses = new InstructionInfoFactory();

  X86Effects(Instruction instruction) {
    this.instruction = instruction;
  }

  Effect describe(Flow flow) {
    return switch (flow) {
      case CONDITIONAL -> new Effect.Branch(condition());
      case INDIRECT_JUMP -> new Effect.Jump(operand(0));
      case CALL, INDIRECT_CALL, FAR_CALL -> CALL;
      default -> computation();
    };
  }

  private Effect computation() {
    return switch (instruction.getMnemonic()) {
      case Mnemonic.MOV, Mnemonic.MOVZX -> assign(operand(1));
      case Mnemonic.MOVSX, Mnemonic.MOVSXD -> assign(new Term.SignExtended(operand(1), size(1)));
      case Mnemonic.CDQE -> {
        Term rax = register(Register.RAX);
        yield new Effect.Assign(rax, new Term.SignExtended(rax, Integer.BYTES), Flags.KEPT);
      }
      case Mnemonic.LEA -> assign(address());
      case Mnemonic.ADD -> assign(Term.sum(operand(0), operand(1)));
      case Mnemonic.CMOVA,
          Mnemonic.CMOVAE,
          Mnemonic.CMOVB,
          Mnemonic.CMOVBE,
          Mnemonic.CMOVE,
          Mnemonic.CMOVNE,
          Mnemonic.CMOVG,
          Mnemonic.CMOVGE,
          Mnemonic.CMOVL,
          Mnemonic.CMOVLE,
          Mnemonic.CMOVS,
          Mnemonic.CMOVNS ->
          assign(new Term.Either(operand(0), operand(1)));
      case Mnemonic.CMP, Mnemonic.SUB, Mnemonic.AND, Mnemonic.SHL, Mnemonic.SHR ->
          operand(1) instanceof Term.Constant(long value) ? withImmediate(value) : clobber();
      default -> clobber();
    };
  }

  private Effect withImmediate(long value) {
    Term left = operand(0);
    return switch (instruction.getMnemonic()) {
      case Mnemonic.CMP -> new Effect.Clobber(0, Flags.comparing(left, truncated(value)));
      case Mnemonic.SUB ->
          assign(
              Term.sum(left, new Term.Constant(-value)), Flags.comparing(left, truncated(value)));
      case Mnemonic.AND -> assign(new Term.Masked(left, truncated(value)));
      case Mnemonic.SHL -> assign(new Term.Scaled(left, 1L << value));
      default -> assign(new Term.Masked(Term.UNKNOWN, truncated(-1) >>> value));
    };
  }

  private long truncated(long value) {
    return value & (-1L >>> (Long.SIZE - size(0) * Byte.SIZE));
  }

  private Effect assign(Term value) {
    return assign(value, flags());
  }

  private Effect assign(Term value, Flags flags) {
    Term place = operand(0);
    if (place instanceof Term.Masked(Term whole, long _)) {
      place = whole;
    }
    if (value instanceof Term.Constant(long constant)) {
      value = new Term.Constant(truncated(constant));
    }
    return place instanceof Term.Unknown ? clobber() : new Effect.Assign(place, value, flags);
  }

  private Effect clobber() {
    int written = 0;
    for (UsedRegister use :
        accesses.getInfo(instruction, InstructionInfoOptions.NO_MEMORY_USAGE).getUsedRegisters()) {
      int access = use.getAccess();
      if (Register.isGPR(use.getRegister())
          && access != OpAccess.READ
          && access != OpAccess.COND_READ) {
        written |= 1 << number(use.getRegister());
      }
    }
    return new Effect.Clobber(written, flags());
  }

  private Flags flags() {
    return instruction.getRflagsModified() == 0 ? Flags.KEPT : Flags.UNKNOWN;
  }

  private Condition condition() {
    return switch (instruction.getConditionCode()) {
      case ConditionCode.A -> Condition.ABOVE;
      case ConditionCode.AE -> Condition.ABOVE_OR_EQUAL;
      case ConditionCode.B -> Condition.BELOW;
      case ConditionCode.BE -> Condition.BELOW_OR_EQUAL;
      default -> Condition.OTHER;
    };
  }

  Term operand(int index) {
    int kind = instruction.getOpKind(index);
    if (kind == OpKind.REGISTER) {
      int register = instruction.getOpRegister(index);
      boolean highByte = register >= Register.AH && register <= Register.BH;
      return Register.isGPR(register) && !highByte
          ? Term.low(register(register), size(index))
          : Term.UNKNOWN;
    }
    if (kind == OpKind.MEMORY) {
      int base = instruction.getMemoryBase();
      boolean local =
          (base == Register.RSP || base == Register.RBP)
              && instruction.getMemoryIndex() == Register.NONE;
      return new Term.Memory(address(), size(index), local);
    }
    boolean immediate = kind >= OpKind.IMMEDIATE8 && kind <= OpKind.IMMEDIATE32TO64;
    return immediate ? new Term.Constant(instruction.getImmediate(index)) : Term.UNKNOWN;
  }

  private int size(int index) {
    return instruction.getOpKind(index) == OpKind.REGISTER
        ? Register.getSize(instruction.getOpRegister(index))
        : MemorySize.getSize(instruction.getMemorySize());
  }

  private Term address() {
    int segment = instruction.getSegmentPrefix();
    if (segment == Register.FS || segment == Register.GS) {
      return Term.UNKNOWN;
    }
    if (instruction.isIPRelativeMemoryOperand()) {
      return new Term.Constant(instruction.ipRelativeMemoryAddress());
    }
    Term displacement = new Term.Constant(instruction.getMemoryDisplacement64());
    int base = instruction.getMemoryBase();
    if (instruction.getMemoryIndex() == Register.NONE) {
      return base == Register.NONE ? displacement : Term.sum(register(base), displacement);
    }
    Term index = register(instruction.getMemoryIndex());
    if (instruction.getMemoryIndexScale() > 1) {
      index = new Term.Scaled(index, instruction.getMemoryIndexScale());
    }
    return Term.sum(base == Register.NONE ? index : Term.sum(register(base), index), displacement);
  }

  private static Term register(int register) {
    return new Term.Register(number(register));
  }

  private static int number(int register) {
    return Register.getFullRegister(register) - Register.RAX;
  }
}
