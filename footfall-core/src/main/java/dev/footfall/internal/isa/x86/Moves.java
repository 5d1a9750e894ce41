package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.ConditionCode;
import org.jspecify.annotations.Nullable;

/** Moves between general registers, memory, the stack and the flags. */
final class Moves {
  private static final int LOW_FLAGS = Flags.STATUS & ~Flags.OVERFLOW;
  private static final int ALWAYS_SET_FLAG = 2;
  private static final int PAUSE_LENGTH = 2;
  private static final Operand AH =
      new Operand(Operand.Kind.HIGH_BYTE, Bits.BYTE, Cpu.RAX, 0, Address.NONE);

  private Moves() {}

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.instruction().getConditionCode() != ConditionCode.NONE) {
      return conditional(decoded);
    }
    Action action = decoded.operandCount() == 2 ? transfer(decoded) : null;
    return action != null ? action : implicit(decoded);
  }

  private static @Nullable Action transfer(Decoded decoded) {
    Operand to = decoded.target();
    Operand from = decoded.operand(1);
    return switch (decoded.name()) {
      case "mov", "movzx", "movnti" -> cpu -> cpu.write(to, cpu.read(from));
      case "movsx", "movsxd" -> cpu -> cpu.write(to, Bits.signed(cpu.read(from), from.size()));
      case "lea" -> cpu -> cpu.write(to, from.address().offset(cpu));
      case "movbe" -> swapBytes(to, from);
      case "xchg" -> exchange(to, from);
      default -> null;
    };
  }

  private static @Nullable Action implicit(Decoded decoded) {
    int stackBytes = Math.abs(decoded.instruction().getStackPointerIncrement());
    return switch (decoded.name()) {
      case "nop", "endbr64", "lfence", "mfence", "sfence" -> _ -> {};
      // With a REX prefix, some processors take it for an exchange.
      case "pause" ->
          decoded.instruction().getLength() == PAUSE_LENGTH
              ? _ -> {}
              : Halt.always(BurstEnd.UNSUPPORTED);
      case "push" -> push(decoded.target(), stackBytes);
      case "pop" -> pop(decoded.target(), stackBytes);
      case "pushf", "pushfq" -> cpu -> pushUnknown(cpu, stackBytes);
      case "popf", "popfq" ->
          cpu -> cpu.setFlags(Flags.STATUS | Flags.DIRECTION, (int) cpu.pop(stackBytes));
      case "leave" -> leave(decoded);
      case "bswap" ->
          decoded.target().size() < Bits.DWORD
              ? null
              : swapBytes(decoded.target(), decoded.target());
      case "cbw" -> widen(Bits.BYTE);
      case "cwde" -> widen(Bits.WORD);
      case "cdqe" -> widen(Bits.DWORD);
      case "cwd" -> spreadSign(Bits.WORD);
      case "cdq" -> spreadSign(Bits.DWORD);
      case "cqo" -> spreadSign(Bits.QWORD);
      case "clc" -> cpu -> cpu.setFlags(Flags.CARRY, 0);
      case "stc" -> cpu -> cpu.setFlags(Flags.CARRY, Flags.CARRY);
      case "cmc" -> cpu -> cpu.setFlags(Flags.CARRY, cpu.flag(Flags.CARRY) ? 0 : Flags.CARRY);
      case "cld" -> cpu -> cpu.setFlags(Flags.DIRECTION, 0);
      case "std" -> cpu -> cpu.setFlags(Flags.DIRECTION, Flags.DIRECTION);
      case "sahf" -> cpu -> cpu.setFlags(LOW_FLAGS, (int) cpu.read(AH));
      case "lahf" -> Moves::loadFlags;
      // Stopping a thread aborts its transaction, and a burst ends before the next begins.
      case "xtest" -> cpu -> cpu.setFlags(Flags.STATUS, Flags.ZERO);
      case "zeroupper" -> cpu -> cpu.vectors.clearFrom(Lanes.XMM);
      case "zeroall" -> cpu -> cpu.vectors.clearFrom(0);
      default -> null;
    };
  }

  private static @Nullable Action conditional(Decoded decoded) {
    int condition = decoded.instruction().getConditionCode();
    Operand to = decoded.target();
    if (decoded.name().startsWith("set")) {
      return cpu -> cpu.write(to, Flags.holds(condition, cpu) ? 1 : 0);
    } else if (!decoded.name().startsWith("cmov")) {
      return null;
    }
    Operand from = decoded.operand(1);
    return cpu -> {
      long offered = cpu.read(from);
      cpu.write(to, Flags.holds(condition, cpu) ? offered : cpu.read(to));
    };
  }

  private static Action swapBytes(Operand to, Operand from) {
    return cpu -> cpu.write(to, Long.reverseBytes(cpu.read(from)) >>> (Long.SIZE - to.bits()));
  }

  /** The decoder puts a memory operand first, so its address is used before a register changes. */
  private static Action exchange(Operand first, Operand second) {
    return cpu -> {
      long a = cpu.read(first);
      long b = cpu.read(second);
      cpu.write(first, b);
      cpu.write(second, a);
    };
  }

  private static Action push(Operand from, int size) {
    return cpu -> cpu.push(cpu.read(from), size);
  }

  private static Action pop(Operand to, int size) {
    return cpu -> cpu.write(to, cpu.pop(size));
  }

  private static void pushUnknown(Cpu cpu, int size) {
    cpu.inDoubt = true;
    cpu.push(0, size);
  }

  private static Action leave(Decoded decoded) {
    boolean wide = decoded.instruction().getCode() == Code.LEAVEQ;
    int size = wide ? Bits.QWORD : Bits.WORD;
    return cpu -> {
      cpu.setGeneral(Cpu.RSP, Bits.QWORD, cpu.pointer(Cpu.RBP));
      cpu.setGeneral(Cpu.RBP, size, cpu.pop(size));
    };
  }

  private static Action widen(int size) {
    return cpu -> cpu.setGeneral(Cpu.RAX, 2 * size, Bits.signed(cpu.general(Cpu.RAX, size), size));
  }

  private static Action spreadSign(int size) {
    return cpu ->
        cpu.setGeneral(
            Cpu.RDX, size, Bits.allIf(Bits.isNegative(cpu.general(Cpu.RAX, size), size)));
  }

  private static void loadFlags(Cpu cpu) {
    cpu.doubtIf((cpu.unknownFlags & LOW_FLAGS) != 0);
    cpu.write(AH, (cpu.flags & LOW_FLAGS) | ALWAYS_SET_FLAG);
  }
}
