package dev.footfall.internal.isa.x86;

import org.jspecify.annotations.Nullable;

/** Shifts and rotations of general registers and memory. */
final class Shifts {
  private static final int ROTATION_FLAGS = Flags.CARRY | Flags.OVERFLOW;

  /** Gives the result and sets the flags, for a count that is not 0. */
  @FunctionalInterface
  private interface Rule {
    long apply(Cpu cpu, long value, int count, int size);
  }

  private Shifts() {}

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.operandCount() < 2) {
      return null;
    }
    Operand to = decoded.target();
    Operand from = decoded.operand(1);
    Operand by = decoded.operand(decoded.operandCount() - 1);
    int size = to.size();
    return switch (decoded.name()) {
      case "shl", "sal" -> shift(to, by, (cpu, value, n, _) -> left(cpu, value, 0, n, size));
      case "shld" ->
          shift(to, by, (cpu, value, n, _) -> left(cpu, value, fill(cpu, from, n), n, size));
      case "shr" -> shift(to, by, (cpu, value, n, _) -> right(cpu, value, 0, n, size));
      case "shrd" ->
          shift(to, by, (cpu, value, n, _) -> right(cpu, value, fill(cpu, from, n), n, size));
      case "sar" -> shift(to, by, Shifts::arithmeticRight);
      case "rol" -> shift(to, by, Shifts::rotateLeft);
      case "ror" -> shift(to, by, Shifts::rotateRight);
      case "rcl" -> shift(to, by, Shifts::rotateThroughCarry);
      case "rcr" -> shift(to, by, (cpu, value, n, _) -> rotateThroughCarry(cpu, value, -n, size));
      case "shlx" -> cpu -> cpu.write(to, cpu.read(from) << count(cpu, by, size));
      case "shrx" -> cpu -> cpu.write(to, cpu.read(from) >>> count(cpu, by, size));
      case "sarx" ->
          cpu -> cpu.write(to, Bits.signed(cpu.read(from), size) >> count(cpu, by, size));
      case "rorx" -> cpu -> cpu.write(to, rotated(cpu.read(from), -count(cpu, by, size), size));
      default -> null;
    };
  }

  private static Action shift(Operand to, Operand by, Rule rule) {
    int size = to.size();
    return cpu -> {
      long value = cpu.read(to);
      int count = count(cpu, by, size);
      cpu.write(to, count == 0 ? value : rule.apply(cpu, value, count, size));
    };
  }

  private static int count(Cpu cpu, Operand by, int size) {
    return (int) cpu.read(by) & ((size == Bits.QWORD ? Long.SIZE : Integer.SIZE) - 1);
  }

  /** What a double shift brings in. Its result is undefined for a count above the width. */
  private static long fill(Cpu cpu, Operand from, int count) {
    cpu.doubtIf(count > from.bits());
    return cpu.read(from);
  }

  private static long left(Cpu cpu, long value, long fill, int count, int size) {
    int bits = size * Byte.SIZE;
    long result = value << count | fill >>> (bits - count);
    boolean carry = count <= bits && Bits.isSet(value, bits - count);
    return finish(cpu, result, carry, Bits.isNegative(value ^ result, size), size);
  }

  private static long right(Cpu cpu, long value, long fill, int count, int size) {
    long result = value >>> count | fill << (size * Byte.SIZE - count);
    boolean carry = Bits.isSet(value, count - 1);
    return finish(cpu, result, carry, Bits.isNegative(value ^ result, size), size);
  }

  private static long arithmeticRight(Cpu cpu, long value, int count, int size) {
    long signed = Bits.signed(value, size);
    return finish(cpu, signed >> count, Bits.isSet(signed, count - 1), false, size);
  }

  private static long finish(Cpu cpu, long result, boolean carry, boolean overflow, int size) {
    cpu.setFlags(Flags.STATUS, Flags.ofResult(result, size));
    setRotationFlags(cpu, carry, overflow);
    return result;
  }

  private static long rotateLeft(Cpu cpu, long value, int count, int size) {
    long result = rotated(value, count, size);
    setRotationFlags(cpu, Bits.isSet(result, 0), Bits.isNegative(value ^ result, size));
    return result;
  }

  private static long rotateRight(Cpu cpu, long value, int count, int size) {
    long result = rotated(value, -count, size);
    setRotationFlags(cpu, Bits.isNegative(result, size), Bits.isNegative(value ^ result, size));
    return result;
  }

  /** The carry is one more bit of the ring. Rotates left, or for a negative count right. */
  private static long rotateThroughCarry(Cpu cpu, long value, int count, int size) {
    int steps = Math.floorMod(count, size * Byte.SIZE + 1);
    if (steps == 0) {
      cpu.unknownFlags |= Flags.OVERFLOW;
      return value;
    }
    long result = value;
    boolean carry = cpu.flag(Flags.CARRY);
    for (int i = 0; i < steps; i++) {
      boolean out = Bits.isNegative(result, size);
      result = result << 1 | (carry ? 1 : 0);
      carry = out;
    }
    setRotationFlags(cpu, carry, Bits.isNegative(value ^ result, size));
    return result;
  }

  /** Rotates left, or for a negative count right. */
  static long rotated(long value, int count, int size) {
    int bits = size * Byte.SIZE;
    int by = count & (bits - 1);
    return by == 0 ? value : (value << by | value >>> (bits - by)) & Bits.mask(size);
  }

  private static void setRotationFlags(Cpu cpu, boolean carry, boolean overflow) {
    cpu.setFlags(
        ROTATION_FLAGS, Flags.when(carry, Flags.CARRY) | Flags.when(overflow, Flags.OVERFLOW));
  }
}
