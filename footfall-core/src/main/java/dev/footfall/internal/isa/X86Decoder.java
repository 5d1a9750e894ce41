package dev.footfall.internal.isa;

import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.CodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.dec.DecoderError;
import org.jspecify.annotations.Nullable;

/** Decodes x86 in one mode. */
public final class X86Decoder extends InstructionDecoder {
  private static final int REX2 = 0xd5;
  private static final int EVEX = 0x62;
  private static final int EVEX_MAP_MASK = 0x07;
  private static final int EVEX_PROMOTED_MAP = 4;
  private static final int EVEX_B4 = 0x08;
  private static final int EVEX_NOT_X4 = 0x04;

  private final ArrayReader reader = new ArrayReader();
  private final Instruction instruction = new Instruction();
  private final Decoder decoder;
  private @Nullable X86Effects effects;

  public X86Decoder(Isa mode) {
    decoder = new Decoder(mode.pointerSize() * Byte.SIZE, reader);
  }

  @Override
  public Flow decode(byte[] code, int offset, int limit, long address) {
    reader.code = code;
    reader.position = offset;
    reader.limit = limit;
    decoder.setIP(address);
    decoder.decode(instruction);
    return instruction.isInvalid() ? failure(code, offset, limit) : classify();
  }

  @Override
  public int length() {
    return instruction.getLength();
  }

  @Override
  public long target() {
    return instruction.getNearBranchTarget();
  }

  @Override
  public boolean isPadding() {
    return switch (instruction.getMnemonic()) {
      case Mnemonic.NOP, Mnemonic.INT3 -> true;
      // Assemblers for 32-bit code fill with lea esi, [esi].
      case Mnemonic.LEA ->
          decoder.getBitness() == Integer.SIZE
              && instruction.getMemoryBase() == instruction.getOp0Register()
              && instruction.getMemoryIndex() == Register.NONE
              && instruction.getMemoryDisplacement32() == 0;
      default -> false;
    };
  }

  @Override
  public long mentionedAddress() {
    if (instruction.isIPRelativeMemoryOperand()) {
      return instruction.ipRelativeMemoryAddress();
    }
    if (instruction.getOp1Kind() == OpKind.IMMEDIATE64) {
      return instruction.getImmediate64();
    }
    return instruction.getMemoryBase() == Register.NONE ? instruction.getMemoryDisplacement64() : 0;
  }

  @Override
  public long slot() {
    boolean fixed =
        instruction.getOp0Kind() == OpKind.MEMORY
            && instruction.getMemoryIndex() == Register.NONE
            && !instruction.hasSegmentPrefix();
    return fixed ? mentionedAddress() : 0;
  }

  @Override
  public Term indirectTarget() {
    return effects().operand(0);
  }

  @Override
  public Effect effect(Flow flow) {
    return effects().describe(flow);
  }

  private X86Effects effects() {
    if (effects == null) {
      effects = new X86Effects(instruction);
    }
    return effects;
  }

  /** Whether the last instruction was a move to CR3, which switches the address space. */
  public boolean switchesPaging() {
    return instruction.getMnemonic() == Mnemonic.MOV
        && instruction.getOp0Kind() == OpKind.REGISTER
        && instruction.getOp0Register() == Register.CR3;
  }

  /**
   * Whether the last instruction took the stack pointer from where another stack's may be kept. A
   * function keeps its own in its frame or in a register that calls preserve.
   */
  public boolean loadsStackPointer() {
    int mnemonic = instruction.getMnemonic();
    if ((mnemonic != Mnemonic.MOV && mnemonic != Mnemonic.XCHG) || instruction.getOpCount() != 2) {
      return false;
    }
    int source = isStackPointer(0) ? 1 : 0;
    if (source == 0 && (mnemonic == Mnemonic.MOV || !isStackPointer(1))) {
      return false;
    }
    if (instruction.getOpKind(source) == OpKind.MEMORY) {
      int base = instruction.getMemoryBase();
      return base != Register.RBP
          && base != Register.EBP
          && base != Register.RSP
          && base != Register.ESP;
    }
    return switch (instruction.getOpRegister(source)) {
      case Register.RBP,
          Register.RBX,
          Register.R12,
          Register.R13,
          Register.R14,
          Register.R15,
          Register.EBP,
          Register.EBX ->
          false;
      default -> true;
    };
  }

  private boolean isStackPointer(int operand) {
    int register = instruction.getOpRegister(operand);
    return instruction.getOpKind(operand) == OpKind.REGISTER
        && (register == Register.RSP || register == Register.ESP);
  }

  /** Whether the last instruction was vmlaunch or vmresume. */
  public boolean entersGuest() {
    int mnemonic = instruction.getMnemonic();
    return mnemonic == Mnemonic.VMLAUNCH || mnemonic == Mnemonic.VMRESUME;
  }

  /** The last instruction with its operands, for this package and its subpackages. It is reused. */
  public Instruction instruction() {
    return instruction;
  }

  private Flow classify() {
    return switch (instruction.getFlowControl()) {
      case FlowControl.NEXT -> sequential();
      case FlowControl.CONDITIONAL_BRANCH -> Flow.CONDITIONAL;
      case FlowControl.UNCONDITIONAL_BRANCH ->
          instruction.isJmpShortOrNear() ? Flow.JUMP : Flow.FAR_JUMP;
      case FlowControl.INDIRECT_BRANCH ->
          instruction.isJmpNearIndirect() ? Flow.INDIRECT_JUMP : Flow.FAR_JUMP;
      case FlowControl.CALL -> instruction.isCallNear() ? Flow.CALL : privilegeChange();
      case FlowControl.INDIRECT_CALL ->
          instruction.isCallNearIndirect() ? Flow.INDIRECT_CALL : Flow.FAR_CALL;
      case FlowControl.RETURN ->
          instruction.getMnemonic() == Mnemonic.RET ? Flow.RETURN : Flow.FAR_RETURN;
      case FlowControl.INTERRUPT -> interrupt();
      case FlowControl.XBEGIN_XABORT_XEND -> hasNearTarget() ? Flow.TRANSACTION : Flow.PLAIN;
      default -> Flow.TRAP;
    };
  }

  private Flow sequential() {
    return switch (instruction.getMnemonic()) {
      case Mnemonic.PTWRITE -> Flow.PTWRITE;
      case Mnemonic.HLT -> Flow.HALT;
      default -> Flow.PLAIN;
    };
  }

  private Flow privilegeChange() {
    return entersGuest() ? Flow.FAR_RETURN : Flow.FAR_CALL;
  }

  private Flow interrupt() {
    int mnemonic = instruction.getMnemonic();
    return mnemonic == Mnemonic.INT3 || mnemonic == Mnemonic.INT1 ? Flow.BREAKPOINT : Flow.FAR_CALL;
  }

  private boolean hasNearTarget() {
    int kind = instruction.getOp0Kind();
    return kind >= OpKind.NEAR_BRANCH16 && kind <= OpKind.NEAR_BRANCH64;
  }

  private Flow failure(byte[] code, int offset, int limit) {
    if (decoder.getBitness() == Long.SIZE && startsWithApx(code, offset, limit)) {
      return Flow.APX;
    }
    boolean cut =
        decoder.getLastError() == DecoderError.NO_MORE_BYTES
            && limit - offset < Isa.MAX_INSTRUCTION_LENGTH;
    return cut ? Flow.TRUNCATED : Flow.INVALID;
  }

  private static boolean startsWithApx(byte[] code, int offset, int limit) {
    int end = Math.min(limit, offset + Isa.MAX_INSTRUCTION_LENGTH);
    int at = offset;
    while (at < end && isLegacyPrefix(code[at] & 0xff)) {
      at++;
    }
    if (at < end && (code[at] & 0xff) == REX2) {
      return true;
    }
    return at + 2 < end
        && code[at] == EVEX
        && ((code[at + 1] & EVEX_MAP_MASK) == EVEX_PROMOTED_MAP
            || (code[at + 1] & EVEX_B4) != 0
            || (code[at + 2] & EVEX_NOT_X4) == 0);
  }

  public static boolean isLegacyPrefix(int value) {
    return switch (value) {
      case 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3 -> true;
      default -> false;
    };
  }

  private static final class ArrayReader extends CodeReader {
    byte[] code = {};
    int position;
    int limit;

    @Override
    public int readByte() {
      return position < limit ? code[position++] & 0xff : -1;
    }
  }
}
