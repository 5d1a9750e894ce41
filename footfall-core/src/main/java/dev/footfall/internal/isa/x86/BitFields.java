package dev.footfall.internal.isa.x86;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tests, counts and fields of bits. */
final class BitFields {
  private static final long CRC32C_POLYNOMIAL = 0x82f6_3b78L;

  private BitFields() {}

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.operandCount() < 2) {
      return null;
    }
    Operand to = decoded.target();
    Operand from = decoded.operand(1);
    Operand last = decoded.operand(decoded.operandCount() - 1);
    int bits = to.bits();
    return switch (decoded.name()) {
      case "bt" -> testBit(to, from, null);
      case "bts" -> testBit(to, from, (value, bit) -> value | bit);
      case "btr" -> testBit(to, from, (value, bit) -> value & ~bit);
      case "btc" -> testBit(to, from, (value, bit) -> value ^ bit);
      case "bsf" -> scan(to, from, Long::numberOfTrailingZeros);
      case "bsr" -> scan(to, from, value -> Long.SIZE - 1 - Long.numberOfLeadingZeros(value));
      case "tzcnt" -> derive(to, from, true, x -> Math.min(bits, Long.numberOfTrailingZeros(x)));
      case "lzcnt" -> derive(to, from, true, x -> Long.numberOfLeadingZeros(x) - Long.SIZE + bits);
      case "blsr" -> derive(to, from, true, x -> x & (x - 1));
      case "blsmsk" -> derive(to, from, true, x -> x ^ (x - 1));
      case "blsi" -> derive(to, from, false, Long::lowestOneBit);
      case "popcnt" -> cpu -> countOnes(cpu, to, cpu.read(from));
      case "bzhi" -> cpu -> clearHigh(cpu, to, cpu.read(from), (int) cpu.read(last) & 0xff);
      case "bextr" -> cpu -> extract(cpu, to, cpu.read(from), (int) cpu.read(last));
      case "pdep" -> cpu -> cpu.write(to, Long.expand(cpu.read(from), cpu.read(last)));
      case "pext" -> cpu -> cpu.write(to, Long.compress(cpu.read(from), cpu.read(last)));
      case "crc32" -> cpu -> cpu.write(to, crc32c(cpu.read(to), cpu.read(from), from.bits()));
      default -> null;
    };
  }

  private static Action testBit(Operand field, Operand index, @Nullable LongBinaryOperator change) {
    boolean reachesBeyond = field.isMemory() && index.kind() != Operand.Kind.IMMEDIATE;
    return cpu -> {
      long position = Bits.signed(cpu.read(index), index.size());
      Operand word = reachesBeyond ? wordHolding(cpu, field, position) : field;
      long value = cpu.read(word);
      long bit = 1L << (position & (field.bits() - 1));
      if (change != null) {
        cpu.write(word, change.applyAsLong(value, bit));
      }
      cpu.setFlags(Flags.CARRY, Flags.when((value & bit) != 0, Flags.CARRY));
    };
  }

  private static Operand wordHolding(Cpu cpu, Operand field, long position) {
    if (cpu.inDoubt) {
      throw new Halt(BurstEnd.UNKNOWN_ADDRESS);
    }
    long distance = Math.floorDiv(position, field.bits()) * field.size();
    return Operand.memory(field.address().plus(distance), field.size());
  }

  /** With no bit set, processors leave the target alone, and glibc relies on that. */
  private static Action scan(Operand to, Operand from, LongUnaryOperator position) {
    return cpu -> {
      long value = cpu.read(from);
      if (value != 0 || cpu.inDoubt) {
        cpu.write(to, position.applyAsLong(value));
      }
      cpu.setFlags(Flags.ZERO, Flags.when(value == 0, Flags.ZERO));
    };
  }

  private static Action derive(
      Operand to, Operand from, boolean carryIfZero, LongUnaryOperator rule) {
    return cpu -> {
      long value = cpu.read(from);
      finish(cpu, to, rule.applyAsLong(value), (value == 0) == carryIfZero);
    };
  }

  private static void countOnes(Cpu cpu, Operand to, long value) {
    cpu.write(to, Long.bitCount(value));
    cpu.setFlags(Flags.STATUS, Flags.when(value == 0, Flags.ZERO));
  }

  private static void clearHigh(Cpu cpu, Operand to, long value, int kept) {
    finish(cpu, to, value & Bits.lowest(kept), kept >= to.bits());
  }

  private static void extract(Cpu cpu, Operand to, long value, int control) {
    int start = control & 0xff;
    int length = control >>> Byte.SIZE & 0xff;
    finish(cpu, to, start >= Long.SIZE ? 0 : value >>> start & Bits.lowest(length), false);
  }

  private static void finish(Cpu cpu, Operand to, long result, boolean carry) {
    cpu.write(to, result);
    cpu.setFlags(Flags.STATUS, Flags.ofResult(result, to.size()) | Flags.when(carry, Flags.CARRY));
  }

  private static long crc32c(long previous, long data, int bits) {
    long crc = (previous & Bits.mask(Bits.DWORD)) ^ data;
    for (int i = 0; i < bits; i++) {
      crc = crc >>> 1 ^ (-(crc & 1) & CRC32C_POLYNOMIAL);
    }
    return crc;
  }
}
