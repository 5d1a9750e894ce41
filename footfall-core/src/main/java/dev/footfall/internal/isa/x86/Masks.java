package dev.footfall.internal.isa.x86;

import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The instructions on AVX-512's mask registers. */
final class Masks {
  private Masks() {}

  static @Nullable Action compile(Decoded decoded) {
    int size = decoded.suffixSize();
    if (!decoded.has(Operand.Kind.MASK) || size == 0) {
      return null;
    }
    Operand to = decoded.target();
    Operand left = decoded.left().sized(size);
    Operand right = decoded.right().sized(size);
    long all = Bits.mask(size);
    int shift = decoded.hasImmediate() ? decoded.immediate() : 0;
    long shifted = shift < size * Byte.SIZE ? all : 0;
    return switch (decoded.stem(1)) {
      case "kmov" -> cpu -> cpu.write(to, cpu.read(right));
      case "knot" -> cpu -> cpu.write(to, ~cpu.read(right) & all);
      case "kand" -> combine(to, left, right, (a, b) -> a & b);
      case "kandn" -> combine(to, left, right, (a, b) -> ~a & b);
      case "kor" -> combine(to, left, right, (a, b) -> a | b);
      case "kxor" -> combine(to, left, right, (a, b) -> a ^ b);
      case "kxnor" -> combine(to, left, right, (a, b) -> ~(a ^ b));
      case "kadd" -> combine(to, left, right, Long::sum);
      case "kshiftl" -> cpu -> cpu.write(to, cpu.read(right) << shift & shifted);
      case "kshiftr" -> cpu -> cpu.write(to, cpu.read(right) >>> shift & shifted);
      case "kunpckb", "kunpckw", "kunpckd" ->
          combine(
              to, left, right, (a, b) -> a << (size * Byte.SIZE / 2) | (b & Bits.mask(size / 2)));
      case "kortest" ->
          cpu -> {
            long either = cpu.read(left) | cpu.read(right);
            setTestFlags(cpu, either == 0, either == all);
          };
      case "ktest" ->
          cpu -> {
            long a = cpu.read(left);
            long b = cpu.read(right);
            setTestFlags(cpu, (a & b) == 0, (~a & b) == 0);
          };
      default -> null;
    };
  }

  static void setTestFlags(Cpu cpu, boolean zero, boolean carry) {
    cpu.setFlags(Flags.STATUS, Flags.when(zero, Flags.ZERO) | Flags.when(carry, Flags.CARRY));
  }

  private static Action combine(Operand to, Operand left, Operand right, LongBinaryOperator rule) {
    long all = Bits.mask(left.size());
    return cpu -> cpu.write(to, rule.applyAsLong(cpu.read(left), cpu.read(right)) & all);
  }
}
