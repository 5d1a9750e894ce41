package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;

/**
 * The string instructions. Their repetitions are no branches, as in the hardware's records.
 *
 * @param whileEqual whether a repeated comparison goes on while its sides are equal
 */
record Strings(Kind kind, int size, boolean repeated, boolean whileEqual) implements Action {
  enum Kind {
    MOVE,
    STORE,
    LOAD,
    COMPARE,
    SCAN
  }

  static Action compile(Decoded decoded) {
    Instruction instruction = decoded.instruction();
    int segment = instruction.getSegmentPrefix();
    if (instruction.hasOpKind(OpKind.MEMORY_ESEDI)
        || instruction.hasOpKind(OpKind.MEMORY_SEG_ESI)
        || segment == Register.FS
        || segment == Register.GS) {
      return Halt.always(BurstEnd.UNSUPPORTED);
    }
    Kind kind =
        switch (decoded.stem(1)) {
          case "movs" -> Kind.MOVE;
          case "stos" -> Kind.STORE;
          case "lods" -> Kind.LOAD;
          case "cmps" -> Kind.COMPARE;
          default -> Kind.SCAN;
        };
    return new Strings(
        kind,
        MemorySize.getSize(instruction.getMemorySize()),
        instruction.getRepePrefix() || instruction.getRepnePrefix(),
        instruction.getRepePrefix());
  }

  @Override
  public void run(Cpu cpu) {
    boolean backwards = cpu.flag(Flags.DIRECTION);
    long left = repeated ? cpu.general(Cpu.RCX, Bits.QWORD) : 1;
    cpu.requireCertainty();
    boolean compares = repeated && (kind == Kind.COMPARE || kind == Kind.SCAN);
    while (left != 0) {
      int bytes = !backwards && canTakeWord(cpu, left) ? Bits.QWORD : size;
      cpu.inDoubt = false;
      element(cpu, bytes, backwards ? -bytes : bytes);
      left -= bytes / size;
      if (repeated) {
        cpu.generals[Cpu.RCX] = left;
      }
      if (compares) {
        cpu.requireCertainty();
        if (cpu.flag(Flags.ZERO) != whileEqual) {
          return;
        }
      }
    }
  }

  /** Whether eight bytes at once give the same as one at a time. */
  private boolean canTakeWord(Cpu cpu, long left) {
    long gap = cpu.generals[Cpu.RDI] - cpu.generals[Cpu.RSI];
    return size == Bits.BYTE
        && left >= Bits.QWORD
        && (kind == Kind.STORE || (kind == Kind.MOVE && (gap <= 0 || gap >= Bits.QWORD)));
  }

  private void element(Cpu cpu, int bytes, int stride) {
    switch (kind) {
      case MOVE -> {
        long value = cpu.load(advance(cpu, Cpu.RSI, stride), bytes);
        cpu.store(advance(cpu, Cpu.RDI, stride), bytes, value);
      }
      case STORE -> {
        long copies = Long.divideUnsigned(Bits.mask(bytes), Bits.mask(size));
        cpu.store(advance(cpu, Cpu.RDI, stride), bytes, cpu.general(Cpu.RAX, size) * copies);
      }
      case LOAD -> cpu.setGeneral(Cpu.RAX, size, cpu.load(advance(cpu, Cpu.RSI, stride), size));
      case COMPARE, SCAN -> {
        long value =
            kind == Kind.SCAN
                ? cpu.general(Cpu.RAX, size)
                : cpu.load(advance(cpu, Cpu.RSI, stride), size);
        Arithmetic.compare(cpu, value, cpu.load(advance(cpu, Cpu.RDI, stride), size), size);
      }
    }
  }

  private static long advance(Cpu cpu, int register, int stride) {
    long address = cpu.pointer(register);
    cpu.generals[register] = address + stride;
    return address;
  }
}
