package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import org.jspecify.annotations.Nullable;

/** Jumps, calls and returns, and the instructions that leave the program. */
final class Branches {
  private Branches() {}

  static @Nullable Action compile(Decoded decoded) {
    Instruction instruction = decoded.instruction();
    if (instruction.getFlowControl() == FlowControl.NEXT) {
      return instruction.isPrivileged() ? Halt.always(BurstEnd.FAULT) : null;
    } else if (instruction.isJccShortOrNear()) {
      return conditional(instruction.getConditionCode(), decoded.target().value());
    } else if (instruction.isJmpShortOrNear() || instruction.isJmpNearIndirect()) {
      Operand target = decoded.target();
      return cpu -> cpu.jump(cpu.read(target));
    } else if (instruction.isCallNear() || instruction.isCallNearIndirect()) {
      return call(decoded.target());
    }
    return switch (decoded.name()) {
      case "ret" -> ret(decoded.hasImmediate() ? decoded.target().value() : 0);
      case "jrcxz" -> ifCounterIsZero(Bits.QWORD, decoded.target().value());
      case "jecxz" -> ifCounterIsZero(Bits.DWORD, decoded.target().value());
      case "loop", "loope", "loopne" ->
          // Processors differ on what a repeat prefix makes of these.
          instruction.getRepePrefix() || instruction.getRepnePrefix()
              ? Halt.always(BurstEnd.UNSUPPORTED)
              : loop(decoded);
      case "syscall", "sysenter", "int" -> Halt.always(BurstEnd.SYSTEM_CALL);
      case "int1", "int3", "ud0", "ud1", "ud2" -> Halt.always(BurstEnd.FAULT);
      default -> Halt.always(BurstEnd.UNSUPPORTED);
    };
  }

  private static Action conditional(int condition, long target) {
    return cpu -> jumpIf(cpu, Flags.holds(condition, cpu), target);
  }

  private static Action ifCounterIsZero(int size, long target) {
    return cpu -> jumpIf(cpu, cpu.general(Cpu.RCX, size) == 0, target);
  }

  private static Action loop(Decoded decoded) {
    int code = decoded.instruction().getCode();
    boolean wide =
        code == Code.LOOP_REL8_64_RCX
            || code == Code.LOOPE_REL8_64_RCX
            || code == Code.LOOPNE_REL8_64_RCX;
    int size = wide ? Bits.QWORD : Bits.DWORD;
    boolean always = decoded.name().equals("loop");
    int condition = decoded.instruction().getConditionCode();
    long target = decoded.target().value();
    return cpu -> {
      long left = cpu.general(Cpu.RCX, size) - 1;
      jumpIf(cpu, left != 0 && (always || Flags.holds(condition, cpu)), target);
      cpu.setGeneral(Cpu.RCX, size, left);
    };
  }

  private static void jumpIf(Cpu cpu, boolean taken, long target) {
    cpu.requireCertainty();
    if (taken) {
      cpu.jump(target);
    }
  }

  private static Action call(Operand target) {
    return cpu -> {
      long callee = cpu.read(target);
      cpu.push(cpu.rip, Bits.QWORD);
      cpu.jump(callee);
    };
  }

  private static Action ret(long argumentBytes) {
    return cpu -> {
      cpu.jump(cpu.pop(Bits.QWORD));
      cpu.generals[Cpu.RSP] += argumentBytes;
    };
  }
}
