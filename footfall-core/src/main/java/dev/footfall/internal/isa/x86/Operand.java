package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Register;

/**
 * Where an instruction finds or leaves a value.
 *
 * @param size in bytes
 * @param number of the register
 * @param value of an immediate
 */
record Operand(Kind kind, int size, int number, long value, Address address) {
  enum Kind {
    GENERAL,
    /** ah, ch, dh or bh. */
    HIGH_BYTE,
    VECTOR,
    MASK,
    MEMORY,
    IMMEDIATE,
    /** Something that the interpreter does not keep, such as an x87 register. */
    OTHER
  }

  static Operand general(int number, int size) {
    return new Operand(Kind.GENERAL, size, number, 0, Address.NONE);
  }

  static Operand immediate(long value) {
    return new Operand(Kind.IMMEDIATE, Bits.QWORD, 0, value, Address.NONE);
  }

  static Operand memory(Address address, int size) {
    return new Operand(Kind.MEMORY, size, 0, 0, address);
  }

  /** Converts one of the decoder's {@link Register}s. */
  static Operand register(int register) {
    Kind kind = kindOf(register);
    int named = Register.isGPR(register) ? Register.getFullRegister(register) : register;
    return new Operand(
        kind, Register.getSize(register), Register.getNumber(named), 0, Address.NONE);
  }

  private static Kind kindOf(int register) {
    if (register >= Register.AH && register <= Register.BH) {
      return Kind.HIGH_BYTE;
    } else if (Register.isGPR(register)) {
      return Kind.GENERAL;
    } else if (Register.isVectorRegister(register)) {
      return Kind.VECTOR;
    }
    return Register.isK(register) ? Kind.MASK : Kind.OTHER;
  }

  /** The same place, of which only the first {@code bytes} are meant. */
  Operand sized(int bytes) {
    return new Operand(kind, bytes, number, value, address);
  }

  boolean isMemory() {
    return kind == Kind.MEMORY;
  }

  boolean isVector() {
    return kind == Kind.VECTOR;
  }

  boolean isSameRegister(Operand other) {
    return kind == other.kind && number == other.number && !isMemory() && kind != Kind.IMMEDIATE;
  }

  int bits() {
    return size * Byte.SIZE;
  }
}
