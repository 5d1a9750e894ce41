package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Register;

/**
 * How a memory operand's address is formed.
 *
 * @param segment one of the decoder's {@link Register}s
 * @param base a register's number, or {@link #ABSENT}; likewise {@code index}
 * @param size of the registers and of their sum
 */
record Address(int segment, int base, int index, int scale, long displacement, int size) {
  static final int ABSENT = -1;
  static final Address NONE = new Address(Register.NONE, ABSENT, ABSENT, 0, 0, Bits.QWORD);

  /** From the decoder's fields, in which a displacement from rip is already absolute. */
  static Address of(int segment, int base, int index, int scale, long displacement) {
    boolean narrow = Register.isGPR32(base) || Register.isGPR32(index) || base == Register.EIP;
    int size = narrow ? Bits.DWORD : Bits.QWORD;
    return new Address(segment, number(base), number(index), scale, displacement, size);
  }

  /** Whether registers of this kind can be the index: a gather's vector and xlat's al cannot. */
  static boolean isPlainIndex(int register) {
    return register == Register.NONE || Register.isGPR64(register) || Register.isGPR32(register);
  }

  private static int number(int register) {
    return Register.isGPR(register) ? Register.getNumber(register) : ABSENT;
  }

  Address plus(long distance) {
    return new Address(segment, base, index, scale, displacement + distance, size);
  }

  /** The sum without the segment, as {@code lea} gives it. */
  long offset(Cpu cpu) {
    long sum = displacement;
    if (base != ABSENT) {
      sum += cpu.general(base, size);
    }
    if (index != ABSENT) {
      sum += cpu.general(index, size) * scale;
    }
    return sum & Bits.mask(size);
  }

  /** The address. Halts if it is unknown. */
  long resolve(Cpu cpu) {
    if ((base != ABSENT && !cpu.knows(base, size))
        || (index != ABSENT && !cpu.knows(index, size))) {
      throw new Halt(BurstEnd.UNKNOWN_ADDRESS);
    }
    long offset = offset(cpu);
    if (segment == Register.FS) {
      return offset + cpu.fsBase;
    }
    return segment == Register.GS ? offset + cpu.gsBase : offset;
  }

  /** Whether this could be a slot of a vtable: those are reached through a pointer. */
  boolean followsPointer() {
    return base != ABSENT && base != Cpu.RSP;
  }
}
