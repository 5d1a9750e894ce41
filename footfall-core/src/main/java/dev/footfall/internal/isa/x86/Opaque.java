package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.InstructionInfo;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedMemory;
import com.github.icedland.iced.x86.info.UsedRegister;
import java.util.ArrayList;
import java.util.List;

/** An instruction that is not interpreted: all that the decoder says it may write is unknown. */
record Opaque(List<Operand> results, boolean usesVectors, boolean usesStack) implements Action {
  static Action compile(Decoded decoded) {
    Instruction instruction = decoded.instruction();
    if (instruction.isSaveRestoreInstruction() || changesHiddenState(decoded.name())) {
      return Halt.always(BurstEnd.UNSUPPORTED);
    }
    InstructionInfo info = new InstructionInfoFactory().getInfo(instruction);
    List<Operand> results = new ArrayList<>();
    for (UsedRegister used : info.getUsedRegisters()) {
      if (writes(used.getAccess())) {
        if (Register.isSegmentRegister(used.getRegister())) {
          return Halt.always(BurstEnd.UNSUPPORTED);
        }
        results.add(Operand.register(used.getRegister()));
      }
    }
    for (UsedMemory used : info.getUsedMemory()) {
      if (writes(used.getAccess())) {
        int size = MemorySize.getSize(used.getMemorySize());
        if (size == 0 || !Address.isPlainIndex(used.getIndex())) {
          return Halt.always(BurstEnd.UNKNOWN_ADDRESS);
        }
        // First, since the instruction may also change the registers that form the address.
        results.addFirst(Operand.memory(addressOf(used), size));
      }
    }
    return new Opaque(
        results,
        decoded.has(Operand.Kind.VECTOR) || decoded.name().startsWith("cvt"),
        FloatStack.isChangedBy(decoded));
  }

  @Override
  public void run(Cpu cpu) {
    cpu.inDoubt = true;
    if (usesVectors) {
      cpu.floats.forgetExceptions();
    }
    if (usesStack) {
      cpu.stack.forget();
    }
    for (Operand result : results) {
      switch (result.kind()) {
        case MEMORY -> forget(cpu, result.address().resolve(cpu), result.size());
        case VECTOR -> cpu.vectors.forget(result.number(), result.size());
        case GENERAL, HIGH_BYTE, MASK -> cpu.write(result, 0);
        case IMMEDIATE, OTHER -> {}
      }
    }
  }

  /** These move the segments, write where the decoder does not say, or trap into the kernel. */
  private static boolean changesHiddenState(String name) {
    return switch (name) {
      case "wrfsbase", "wrgsbase", "clzero", "enclu" -> true;
      case "sgdt", "sidt", "sldt", "smsw", "str" -> true;
      default -> false;
    };
  }

  private static boolean writes(int access) {
    return access >= OpAccess.WRITE && access <= OpAccess.READ_COND_WRITE;
  }

  private static Address addressOf(UsedMemory used) {
    return Address.of(
        used.getSegment(),
        used.getBase(),
        used.getIndex(),
        used.getScale(),
        used.getDisplacement());
  }

  private static void forget(Cpu cpu, long address, int size) {
    for (int i = 0; i < size; i++) {
      cpu.store(address + i, Bits.BYTE, 0);
    }
  }
}
