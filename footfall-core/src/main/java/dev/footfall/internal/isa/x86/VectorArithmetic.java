package dev.footfall.internal.isa.x86;

import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic, logic and shifts on the lanes of vectors. */
final class VectorArithmetic {
  private static final int TRUTH_TABLE_ROWS = 8;
  private static final Set<String> DWORD_LOGIC = Set.of("pandd", "pandnd", "pord", "pxord");

  private VectorArithmetic() {}

  static @Nullable Action compile(Decoded decoded) {
    Action action = byName(decoded);
    int size = decoded.suffixSize();
    return action != null || size == 0 ? action : byStem(decoded, size);
  }

  private static @Nullable Action byName(Decoded decoded) {
    // The size of the lanes of a logical instruction matters only to a mask.
    boolean narrow = decoded.name().endsWith("ps") || DWORD_LOGIC.contains(decoded.name());
    int size = narrow ? Bits.DWORD : Bits.QWORD;
    return switch (decoded.name()) {
      case "pand", "pandd", "pandq", "andps", "andpd" ->
          Lanewise.pairs(decoded, size, (a, b) -> a & b);
      case "pandn", "pandnd", "pandnq", "andnps", "andnpd" ->
          Lanewise.pairs(decoded, size, (a, b) -> ~a & b);
      case "por", "pord", "porq", "orps", "orpd" -> Lanewise.pairs(decoded, size, (a, b) -> a | b);
      case "pxor", "pxord", "pxorq", "xorps", "xorpd" -> cancelling(decoded, size, (a, b) -> a ^ b);
      case "pmuludq" ->
          Lanewise.pairs(
              decoded,
              Bits.QWORD,
              (a, b) -> (a & Bits.mask(Bits.DWORD)) * (b & Bits.mask(Bits.DWORD)));
      case "pmuldq" -> Lanewise.pairs(decoded, Bits.QWORD, (a, b) -> (long) (int) a * (int) b);
      case "pmulhuw" -> Lanewise.pairs(decoded, Bits.WORD, (a, b) -> (a * b) >>> Short.SIZE);
      case "pmulhw" ->
          Lanewise.pairs(
              decoded, Bits.WORD, (a, b) -> ((long) (short) a * (short) b) >> Short.SIZE);
      case "pmaddwd" -> Lanewise.pairs(decoded, Bits.DWORD, VectorArithmetic::sumOfWordProducts);
      case "pmaddubsw" -> Lanewise.pairs(decoded, Bits.WORD, VectorArithmetic::sumOfByteProducts);
      case "psadbw" -> Lanewise.pairs(decoded, Bits.QWORD, VectorArithmetic::sumOfDifferences);
      default -> null;
    };
  }

  private static @Nullable Action byStem(Decoded decoded, int size) {
    LongBinaryOperator rule = pairRule(decoded.stem(1), size);
    if (rule != null) {
      return Lanewise.pairs(decoded, size, rule);
    }
    return switch (decoded.stem(1)) {
      case "psub" -> cancelling(decoded, size, (a, b) -> a - b);
      case "pabs" -> Lanewise.unary(decoded, size, (a, _, i) -> Math.abs(a.signed(i, size)));
      case "psll", "psrl", "psra", "prol", "pror" -> shiftAll(decoded, size);
      case "pternlog" -> ternaryLogic(decoded, size);
      default -> null;
    };
  }

  private static @Nullable LongBinaryOperator pairRule(String stem, int size) {
    int bits = size * Byte.SIZE;
    return switch (stem) {
      case "padd" -> Long::sum;
      case "pmull" -> (a, b) -> a * b;
      case "pavg" -> (a, b) -> (a + b + 1) >>> 1;
      case "padds" -> (a, b) -> saturated(Bits.signed(a, size) + Bits.signed(b, size), size);
      case "psubs" -> (a, b) -> saturated(Bits.signed(a, size) - Bits.signed(b, size), size);
      case "paddus" -> (a, b) -> Math.min(a + b, Bits.mask(size));
      case "psubus" -> (a, b) -> Math.max(a - b, 0);
      case "pminu" -> (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b;
      case "pmaxu" -> (a, b) -> Long.compareUnsigned(a, b) > 0 ? a : b;
      case "pmins" -> (a, b) -> Math.min(Bits.signed(a, size), Bits.signed(b, size));
      case "pmaxs" -> (a, b) -> Math.max(Bits.signed(a, size), Bits.signed(b, size));
      case "psign" -> (a, b) -> a * Long.signum(Bits.signed(b, size));
      case "psllv" -> (a, n) -> Long.compareUnsigned(n, bits) < 0 ? a << n : 0;
      case "psrlv" -> (a, n) -> Long.compareUnsigned(n, bits) < 0 ? a >>> n : 0;
      case "psrav" ->
          (a, n) -> Bits.signed(a, size) >> (Long.compareUnsigned(n, bits) < 0 ? n : bits - 1);
      case "prolv" -> (a, n) -> Shifts.rotated(a, (int) n, size);
      case "prorv" -> (a, n) -> Shifts.rotated(a, (int) -n, size);
      default -> null;
    };
  }

  /** The nearest value that a signed lane can hold. */
  static long saturated(long value, int size) {
    long largest = Bits.mask(size) >>> 1;
    return Math.clamp(value, ~largest, largest);
  }

  private static Action cancelling(Decoded decoded, int size, LongBinaryOperator rule) {
    return decoded.left().isSameRegister(decoded.right())
        ? Lanewise.constant(decoded, size, 0)
        : Lanewise.pairs(decoded, size, rule);
  }

  /** Shifts every lane by one count: an immediate, or the low 8 bytes of a vector. */
  private static @Nullable Action shiftAll(Decoded decoded, int size) {
    LongBinaryOperator rule = pairRule(decoded.stem(1) + "v", size);
    boolean fixed = decoded.hasImmediate();
    Operand from = fixed ? decoded.right() : decoded.left();
    Operand by = fixed ? Operand.immediate(decoded.immediate()) : decoded.right();
    return rule == null
        ? null
        : Lanewise.of(
            decoded, from, by, size, (a, n, i) -> rule.applyAsLong(a.get(i, size), n.words[0]));
  }

  private static Action ternaryLogic(Decoded decoded, int size) {
    int table = decoded.immediate();
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      long[] a = unit.read(decoded, decoded.target(), unit.third).words;
      long[] b = unit.read(decoded, decoded.left(), unit.left).words;
      long[] c =
          unit.read(decoded, decoded.right(), unit.right, unit.selected(decoded), size).words;
      for (int i = 0; i < Lanes.WORDS; i++) {
        unit.result.words[i] = lookUp(table, a[i], b[i], c[i]);
      }
      unit.write(decoded, unit.result, size);
    };
  }

  private static long lookUp(int table, long a, long b, long c) {
    long result = 0;
    for (int row = 0; row < TRUTH_TABLE_ROWS; row++) {
      if (Bits.isSet(table, row)) {
        result |=
            (Bits.isSet(row, 2) ? a : ~a)
                & (Bits.isSet(row, 1) ? b : ~b)
                & (Bits.isSet(row, 0) ? c : ~c);
      }
    }
    return result;
  }

  private static long sumOfWordProducts(long a, long b) {
    return (long) (short) a * (short) b
        + (long) (short) (a >>> Short.SIZE) * (short) (b >>> Short.SIZE);
  }

  private static long sumOfByteProducts(long a, long b) {
    return saturated(
        (a & 0xff) * (byte) b + (a >>> Byte.SIZE) * (byte) (b >>> Byte.SIZE), Bits.WORD);
  }

  private static long sumOfDifferences(long a, long b) {
    long sum = 0;
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      sum += Math.abs((a >>> shift & 0xff) - (b >>> shift & 0xff));
    }
    return sum;
  }
}
