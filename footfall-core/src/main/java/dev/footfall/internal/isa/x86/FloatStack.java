package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Register;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The x87 registers, as far as compilers use them for doubles: GCC expands {@code fmod} into a loop
 * around {@code fprem}. If bursts ended there, all that follows it would seem never to run.
 *
 * <p>A register is known while it holds a number that a double can hold. Any other x87 instruction
 * makes all of them unknown.
 */
final class FloatStack {
  static final int SIZE = 8;

  private static final double UNKNOWN = Double.NaN;
  private static final int NOT_KNOWN = -1;

  /** The fields of the status word's upper byte. */
  private static final int C0 = 1;

  private static final int C1 = 1 << 1;
  private static final int C3 = 1 << 6;
  private static final int TOP_SHIFT = 3;
  private static final int TOP = (SIZE - 1) << TOP_SHIFT;

  private static final int EXPONENT_MASK = 0x7fff;
  private static final int EXPONENT_BIAS = 0x3fff;
  private static final int EXTRA_BITS = Long.SIZE - Double.PRECISION;

  /** From this difference of exponents on, {@code fprem} does only a part, of no fixed size. */
  private static final int PARTIAL_REMAINDER = 64;

  private final Cpu cpu;

  /** From the top down. */
  private final double[] values = new double[SIZE];

  private int top;
  private int conditions;

  FloatStack(Cpu cpu) {
    this.cpu = cpu;
  }

  static @Nullable Action compile(Decoded decoded) {
    return switch (decoded.name()) {
      case "fld" -> load(decoded);
      case "fst" -> store(decoded, false);
      case "fstp" -> store(decoded, true);
      case "fxch" -> {
        int other = place(decoded, decoded.operandCount() - 1);
        yield cpu -> cpu.stack.exchange(other);
      }
      case "fprem" -> cpu -> cpu.stack.takeRemainder();
      case "fnstsw" -> decoded.target().isMemory() ? null : cpu -> cpu.stack.storeStatus();
      default -> null;
    };
  }

  /** Whether an instruction that is not interpreted may change these registers. MMX shares them. */
  static boolean isChangedBy(Decoded decoded) {
    String name = decoded.name();
    return name.startsWith("f") || name.equals("emms") || decoded.has(Operand.Kind.OTHER);
  }

  private static @Nullable Action load(Decoded decoded) {
    Operand source = decoded.target();
    if (!source.isMemory()) {
      int place = place(decoded, 0);
      return cpu -> cpu.stack.push(cpu.stack.values[place]);
    }
    return source.size() != Bits.QWORD
        ? null
        : cpu -> {
          double value = Double.longBitsToDouble(cpu.read(source));
          cpu.stack.push(cpu.inDoubt ? UNKNOWN : value);
        };
  }

  private static @Nullable Action store(Decoded decoded, boolean pops) {
    Operand target = decoded.target();
    if (!target.isMemory()) {
      int place = place(decoded, 0);
      return cpu -> {
        cpu.stack.values[place] = cpu.stack.values[0];
        cpu.stack.finishStore(pops);
      };
    }
    return target.size() != Bits.QWORD
        ? null
        : cpu -> {
          cpu.doubtIf(Double.isNaN(cpu.stack.values[0]));
          cpu.write(target, Double.doubleToRawLongBits(cpu.stack.values[0]));
          cpu.stack.finishStore(pops);
        };
  }

  private static int place(Decoded decoded, int operand) {
    return decoded.instruction().getOpRegister(operand) - Register.ST0;
  }

  /**
   * Takes the state from an FXSAVE area.
   *
   * @param inUse a bit for each physical register that is not empty
   * @param saved has two words for each register, from the top down, from {@code at} on
   */
  void reset(int status, int inUse, long[] saved, int at) {
    int upper = status >>> Byte.SIZE;
    top = (upper & TOP) >>> TOP_SHIFT;
    conditions = upper & ~TOP;
    for (int i = 0; i < SIZE; i++) {
      values[i] =
          Bits.isSet(inUse, (top + i) % SIZE)
              ? narrowed(saved[at + 2 * i], (short) saved[at + 2 * i + 1])
              : UNKNOWN;
    }
  }

  void forget() {
    Arrays.fill(values, UNKNOWN);
    top = NOT_KNOWN;
    conditions = NOT_KNOWN;
  }

  private static double narrowed(long significand, short signAndExponent) {
    int exponent = (signAndExponent & EXPONENT_MASK) - EXPONENT_BIAS;
    boolean isZero = significand == 0 && exponent == -EXPONENT_BIAS;
    boolean fits =
        significand < 0
            && Long.numberOfTrailingZeros(significand) >= EXTRA_BITS
            && exponent >= Double.MIN_EXPONENT
            && exponent <= Double.MAX_EXPONENT;
    double size =
        Math.scalb((double) (significand >>> EXTRA_BITS), exponent - (Double.PRECISION - 1));
    return isZero || fits ? Math.copySign(size, signAndExponent) : UNKNOWN;
  }

  private void push(double value) {
    boolean overflows = !Double.isNaN(values[SIZE - 1]);
    System.arraycopy(values, 0, values, 1, SIZE - 1);
    values[0] = overflows ? UNKNOWN : value;
    moveTop(-1);
  }

  private void finishStore(boolean pops) {
    if (pops) {
      System.arraycopy(values, 1, values, 0, SIZE - 1);
      values[SIZE - 1] = UNKNOWN;
    }
    moveTop(pops ? 1 : 0);
  }

  private void exchange(int place) {
    double other = values[place];
    values[place] = values[0];
    values[0] = other;
    moveTop(0);
  }

  /** The instructions that move values leave the conditions undefined. */
  private void moveTop(int by) {
    top = top == NOT_KNOWN ? NOT_KNOWN : Math.floorMod(top + by, SIZE);
    conditions = NOT_KNOWN;
  }

  /** The remainder is exact, as Java's is. The conditions get the quotient's lowest three bits. */
  private void takeRemainder() {
    double dividend = Math.abs(values[0]);
    double divisor = Math.abs(values[1]);
    boolean isWhole =
        Double.isFinite(dividend)
            && Double.isFinite(divisor)
            && divisor >= Double.MIN_NORMAL
            && Math.getExponent(dividend) - Math.getExponent(divisor) < PARTIAL_REMAINDER;
    values[0] = isWhole ? values[0] % divisor : UNKNOWN;
    long quotient = Math.round((dividend % (8 * divisor) - Math.abs(values[0])) / divisor);
    conditions =
        isWhole
            ? Flags.when(Bits.isSet(quotient, 0), C1)
                | Flags.when(Bits.isSet(quotient, 1), C3)
                | Flags.when(Bits.isSet(quotient, 2), C0)
            : NOT_KNOWN;
  }

  /** The exception flags, which go to al, are not computed. */
  private void storeStatus() {
    cpu.inDoubt = top == NOT_KNOWN || conditions == NOT_KNOWN;
    cpu.setGeneral(Cpu.RAX, Bits.WORD, (conditions | top << TOP_SHIFT) << Byte.SIZE);
    cpu.inDoubt = true;
    cpu.setGeneral(Cpu.RAX, Bits.BYTE, 0);
  }
}
