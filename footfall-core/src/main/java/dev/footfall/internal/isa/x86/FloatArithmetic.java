package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.RoundingControl;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * SSE and AVX arithmetic on floats and doubles. Floats are computed as doubles and then rounded,
 * which for one basic operation gives the same result.
 */
final class FloatArithmetic {
  /** Gives a lane from the same lane of the target, the left source and the right source. */
  @FunctionalInterface
  private interface Rule {
    long lane(Cpu cpu, long target, long left, long right);
  }

  private static final int ROUND_BY_MXCSR = 4;
  private static final int UNORDERED_FLAGS = Flags.ZERO | Flags.PARITY | Flags.CARRY;

  /** For each predicate, whether it holds for less, equal, greater and unordered, from bit 0. */
  private static final int[] PREDICATES = {
    0b0010, 0b0001, 0b0011, 0b1000, 0b1101, 0b1110, 0b1100, 0b0111,
    0b1010, 0b1001, 0b1011, 0b0000, 0b0101, 0b0110, 0b0100, 0b1111
  };

  private static final int LESS = 0;
  private static final int EQUAL = 1;
  private static final int GREATER = 2;
  private static final int UNORDERED = 3;
  private static final int LEGACY_PREDICATES = 8;

  private final Decoded decoded;
  private final int size;
  private final boolean scalar;

  private FloatArithmetic(Decoded decoded, int size, boolean scalar) {
    this.decoded = decoded;
    this.size = size;
    this.scalar = scalar;
  }

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.instruction().getRoundingControl() != RoundingControl.NONE) {
      return null;
    }
    return switch (decoded.name().substring(decoded.stem(2).length())) {
      case "ss" -> new FloatArithmetic(decoded, Bits.DWORD, true).action();
      case "sd" -> new FloatArithmetic(decoded, Bits.QWORD, true).action();
      case "ps" -> new FloatArithmetic(decoded, Bits.DWORD, false).action();
      case "pd" -> new FloatArithmetic(decoded, Bits.QWORD, false).action();
      default -> null;
    };
  }

  private @Nullable Action action() {
    return switch (decoded.stem(2)) {
      case "add" -> arithmetic(Double::sum, false);
      case "sub" -> arithmetic((a, b) -> a - b, false);
      case "mul" -> arithmetic((a, b) -> a * b, true);
      case "div" -> arithmetic((a, b) -> a / b, true);
      case "min" -> lanes(2, (cpu, _, a, b) -> order(cpu, a, b) == LESS ? a : b);
      case "max" -> lanes(2, (cpu, _, a, b) -> order(cpu, a, b) == GREATER ? a : b);
      case "sqrt" ->
          lanes(1, (cpu, _, _, b) -> result(cpu, Math.sqrt(cpu.floats.input(b, size)), b, b));
      case "round" -> lanes(1, (cpu, _, _, b) -> result(cpu, rounded(cpu, b), b, b));
      case "comi", "ucomi" -> compareIntoFlags();
      case "cmp" -> compareIntoLanes();
      default -> fused();
    };
  }

  private Action arithmetic(DoubleBinaryOperator operation, boolean canUnderflow) {
    return lanes(
        2,
        (cpu, _, left, right) -> {
          double a = cpu.floats.input(left, size);
          double b = cpu.floats.input(right, size);
          double value = operation.applyAsDouble(a, b);
          if (canUnderflow && value == 0 && a != 0 && b != 0) {
            cpu.floats.forgetExceptions();
          }
          return result(cpu, value, left, right);
        });
  }

  /** A NaN among the sources is passed on, made quiet; a new one is the negative quiet NaN. */
  private long result(Cpu cpu, double value, long left, long right) {
    if (!Double.isNaN(value)) {
      return cpu.floats.output(value, size);
    }
    cpu.floats.forgetExceptions();
    long quiet =
        size == Bits.QWORD ? Double.doubleToLongBits(Double.NaN) : Float.floatToIntBits(Float.NaN);
    if (Double.isNaN(cpu.floats.input(left, size))) {
      return left | quiet;
    }
    return quiet
        | (Double.isNaN(cpu.floats.input(right, size)) ? right : 1L << (size * Byte.SIZE - 1));
  }

  private double rounded(Cpu cpu, long lane) {
    double value = cpu.floats.input(lane, size);
    int mode = decoded.immediate();
    return switch ((mode & ROUND_BY_MXCSR) != 0 ? 0 : mode % ROUND_BY_MXCSR) {
      case 0 -> Math.rint(value);
      case 1 -> Math.floor(value);
      case 2 -> Math.ceil(value);
      default -> value < 0 ? Math.ceil(value) : Math.floor(value);
    };
  }

  /**
   * The digits of fmadd132 and its kin number the operands that are multiplied, then the addend.
   */
  private @Nullable Action fused() {
    String stem = decoded.stem(2);
    if (!stem.startsWith("f") || !stem.matches("fn?m(add|sub)(132|213|231)")) {
      return null;
    }
    double productSign = stem.startsWith("fn") ? -1 : 1;
    double addendSign = stem.contains("sub") ? -1 : 1;
    char addend = stem.charAt(stem.length() - 1);
    return lanes(
        3,
        (cpu, first, second, third) -> {
          double a = productSign * cpu.floats.input(addend == '1' ? second : first, size);
          double b = cpu.floats.input(addend == '3' ? second : third, size);
          long added = addend == '1' ? first : addend == '2' ? second : third;
          double c = addendSign * cpu.floats.input(added, size);
          double value =
              size == Bits.QWORD ? Math.fma(a, b, c) : Math.fma((float) a, (float) b, (float) c);
          cpu.doubtIf(Double.isNaN(value));
          if (value == 0 && a != 0 && b != 0 && Math.abs(c) <= Float.MIN_NORMAL) {
            cpu.floats.forgetExceptions();
          }
          return cpu.floats.output(value, size);
        });
  }

  private int order(Cpu cpu, long left, long right) {
    double a = cpu.floats.input(left, size);
    double b = cpu.floats.input(right, size);
    return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
  }

  private Action compareIntoFlags() {
    Operand left = decoded.left().sized(size);
    Operand right = decoded.right().sized(size);
    return cpu ->
        cpu.setFlags(
            Flags.STATUS,
            switch (order(cpu, cpu.read(left), cpu.read(right))) {
              case LESS -> Flags.CARRY;
              case EQUAL -> Flags.ZERO;
              case GREATER -> 0;
              default -> UNORDERED_FLAGS;
            });
  }

  private Action compareIntoLanes() {
    int known = decoded.isLegacy() ? LEGACY_PREDICATES : PREDICATES.length;
    int holds = PREDICATES[decoded.immediate() % known];
    VectorTests.Test test = (cpu, a, b) -> Bits.isSet(holds, order(cpu, a, b));
    if (!scalar) {
      return VectorTests.compare(decoded, size, test);
    } else if (decoded.target().isVector()) {
      return lanes(2, (cpu, _, a, b) -> Bits.allIf(test.passes(cpu, a, b)));
    }
    Operand left = decoded.left().sized(size);
    Operand right = decoded.right().sized(size);
    return cpu -> {
      boolean passes = test.passes(cpu, cpu.read(left), cpu.read(right));
      cpu.write(decoded.target(), cpu.vectors.selected(decoded) & (passes ? 1 : 0));
    };
  }

  /** Reads only the last {@code sources} operands, so that no other can put the result in doubt. */
  private Action lanes(int sources, Rule rule) {
    Operand nothing = Operand.immediate(0);
    Operand first = sources > 2 ? decoded.target() : nothing;
    Operand second = sources > 1 ? decoded.left() : nothing;
    if (scalar) {
      Operand rest = sources > 2 ? decoded.target() : decoded.left();
      return lowestLane(first.sized(size), second.sized(size), rest, rule);
    }
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      Lanes a = unit.read(decoded, first, unit.third);
      Lanes b = unit.read(decoded, second, unit.left);
      Lanes c = unit.read(decoded, decoded.right(), unit.right, unit.selected(decoded), size);
      for (int i = 0; i < decoded.target().size() / size; i++) {
        unit.result.set(i, size, rule.lane(cpu, a.get(i, size), b.get(i, size), c.get(i, size)));
      }
      unit.write(decoded, unit.result, size);
    };
  }

  private Action lowestLane(Operand first, Operand second, Operand rest, Rule rule) {
    Operand third = decoded.right().sized(size);
    return cpu -> {
      long value = rule.lane(cpu, cpu.read(first), cpu.read(second), cpu.read(third));
      cpu.vectors.writeLane(decoded, rest, 0, size, value);
    };
  }
}
