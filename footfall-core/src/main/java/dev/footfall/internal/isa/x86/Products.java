package dev.footfall.internal.isa.x86;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Integer multiplication and division. */
final class Products {
  private static final int OVERFLOWED = Flags.CARRY | Flags.OVERFLOW;

  private Products() {}

  static @Nullable Action compile(Decoded decoded) {
    Operand first = decoded.target();
    int count = decoded.operandCount();
    return switch (decoded.name()) {
      case "mul" -> widening(first, false);
      case "imul" ->
          count == 1
              ? widening(first, true)
              : truncating(first, decoded.operand(count - 2), decoded.operand(count - 1));
      case "mulx" -> flagless(first, decoded.operand(1), decoded.operand(2));
      case "div" -> cpu -> divide(cpu, first, false);
      case "idiv" -> cpu -> divide(cpu, first, true);
      default -> null;
    };
  }

  private static Action widening(Operand factor, boolean signed) {
    int size = factor.size();
    return cpu -> {
      long a = cpu.general(Cpu.RAX, size);
      long b = cpu.read(factor);
      long low = a * b;
      long high = upperHalf(a, b, size, signed);
      setPair(cpu, size, high, low);
      boolean fits = high == (signed ? signExtension(low, size) : 0);
      cpu.setFlags(OVERFLOWED, Flags.when(!fits, OVERFLOWED));
    };
  }

  private static Action truncating(Operand to, Operand left, Operand right) {
    int size = to.size();
    return cpu -> {
      long a = cpu.read(left);
      long b = cpu.read(right);
      cpu.write(to, a * b);
      boolean fits = upperHalf(a, b, size, true) == signExtension(a * b, size);
      cpu.setFlags(OVERFLOWED, Flags.when(!fits, OVERFLOWED));
    };
  }

  private static Action flagless(Operand high, Operand low, Operand factor) {
    return cpu -> {
      long a = cpu.general(Cpu.RDX, high.size());
      long b = cpu.read(factor);
      cpu.write(low, a * b);
      cpu.write(high, upperHalf(a, b, high.size(), false));
    };
  }

  private static long upperHalf(long a, long b, int size, boolean signed) {
    if (size == Bits.QWORD) {
      return signed ? Math.multiplyHigh(a, b) : Math.unsignedMultiplyHigh(a, b);
    }
    long product = signed ? Bits.signed(a, size) * Bits.signed(b, size) : a * b;
    return product >>> (size * Byte.SIZE) & Bits.mask(size);
  }

  private static long signExtension(long value, int size) {
    return Bits.isNegative(value, size) ? Bits.mask(size) : 0;
  }

  private static void divide(Cpu cpu, Operand by, boolean signed) {
    int size = by.size();
    long divisor = cpu.read(by);
    long low = cpu.general(Cpu.RAX, size);
    long high =
        size == Bits.BYTE
            ? cpu.general(Cpu.RAX, Bits.WORD) >>> Byte.SIZE
            : cpu.general(Cpu.RDX, size);
    if (cpu.inDoubt) {
      setPair(cpu, size, 0, 0);
    } else if (divisor == 0) {
      throw new Halt(BurstEnd.FAULT);
    } else if (high == 0 && (!signed || !Bits.isNegative(low | divisor, size))) {
      setPair(cpu, size, Long.remainderUnsigned(low, divisor), Long.divideUnsigned(low, divisor));
    } else {
      BigInteger dividend = big(high, size, signed).shiftLeft(by.bits()).or(big(low, size, false));
      BigInteger[] result = dividend.divideAndRemainder(big(divisor, size, signed));
      if (result[0].bitLength() > by.bits() - (signed ? 1 : 0)) {
        throw new Halt(BurstEnd.FAULT);
      }
      setPair(cpu, size, result[1].longValue(), result[0].longValue());
    }
  }

  private static BigInteger big(long value, int size, boolean signed) {
    BigInteger number = BigInteger.valueOf(Bits.signed(value, size));
    return signed || number.signum() >= 0
        ? number
        : number.add(BigInteger.ONE.shiftLeft(size * Byte.SIZE));
  }

  /** Writes rdx and rax, or for bytes ah and al. */
  private static void setPair(Cpu cpu, int size, long high, long low) {
    if (size == Bits.BYTE) {
      cpu.setGeneral(Cpu.RAX, Bits.WORD, high << Byte.SIZE | (low & Bits.mask(size)));
    } else {
      cpu.setGeneral(Cpu.RAX, size, low);
      cpu.setGeneral(Cpu.RDX, size, high);
    }
  }
}
