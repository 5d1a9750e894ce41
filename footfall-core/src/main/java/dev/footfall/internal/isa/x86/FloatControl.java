package dev.footfall.internal.isa.x86;

import org.jspecify.annotations.Nullable;

/**
 * MXCSR and the x87 control word, and the passage of numbers between lanes and Java's arithmetic,
 * which is the processor's in the default rounding mode.
 *
 * <p>libm reads MXCSR and branches on it, so its sticky exception bits matter. They are not
 * computed. They stay known for as long as no operation could have set one that is clear.
 */
final class FloatControl {
  private static final int INEXACT = 1 << 5;
  private static final int EXCEPTIONS_MASKED = 0x1f80;
  private static final int ROUNDING = 0x6000;
  private static final int SUBNORMALS_ARE_ZERO = 0x8040;

  private final Cpu cpu;
  private int mxcsr;
  private boolean modeUnknown;
  private boolean exceptionsUnknown;
  private int x87Control;
  private boolean x87ControlUnknown;

  FloatControl(Cpu cpu) {
    this.cpu = cpu;
  }

  static @Nullable Action compile(Decoded decoded) {
    return switch (decoded.name()) {
      case "stmxcsr" -> cpu -> cpu.write(decoded.target(), cpu.floats.mxcsr());
      case "ldmxcsr" -> cpu -> cpu.floats.setMxcsr((int) cpu.read(decoded.target()));
      case "fnstcw" -> cpu -> cpu.write(decoded.target(), cpu.floats.x87Control());
      case "fldcw", "fldenv", "fnstenv", "fninit", "fnsave", "frstor" -> {
        Action rest = Opaque.compile(decoded);
        yield cpu -> {
          cpu.floats.x87ControlUnknown = true;
          rest.run(cpu);
        };
      }
      default -> null;
    };
  }

  void reset(int newMxcsr, int newX87Control) {
    mxcsr = newMxcsr;
    x87Control = newX87Control;
    modeUnknown = false;
    exceptionsUnknown = false;
    x87ControlUnknown = false;
  }

  int mxcsr() {
    cpu.doubtIf(modeUnknown || exceptionsUnknown);
    return mxcsr;
  }

  void forgetExceptions() {
    exceptionsUnknown = true;
  }

  /** The number in a lane of 4 or 8 bytes. */
  double input(long lane, int size) {
    double value =
        size == Bits.QWORD ? Double.longBitsToDouble(lane) : Float.intBitsToFloat((int) lane);
    cpu.doubtIf(modeUnknown);
    exceptionsUnknown |= cpu.inDoubt || Double.isNaN(value);
    noteIfTiny(value, size);
    return value;
  }

  /** The lane for a result that is no NaN, rounded to the lane's precision. */
  long output(double value, int size) {
    noteRounding();
    noteIfTiny(value, size);
    exceptionsUnknown |= Double.isInfinite(size == Bits.QWORD ? value : (float) value);
    return size == Bits.QWORD
        ? Double.doubleToRawLongBits(value)
        : Float.floatToRawIntBits((float) value);
  }

  /** Notes an operation whose result depends on the rounding mode. */
  void noteRounding() {
    cpu.doubtIf(modeUnknown || (mxcsr & (ROUNDING | EXCEPTIONS_MASKED)) != EXCEPTIONS_MASKED);
    noteInexact();
  }

  void noteInexact() {
    exceptionsUnknown |= cpu.inDoubt || (mxcsr & INEXACT) == 0;
  }

  private void noteIfTiny(double value, int size) {
    if (value != 0
        && Math.abs(value) <= (size == Bits.QWORD ? Double.MIN_NORMAL : Float.MIN_NORMAL)) {
      exceptionsUnknown = true;
      cpu.doubtIf((mxcsr & SUBNORMALS_ARE_ZERO) != 0);
    }
  }

  private void setMxcsr(int value) {
    mxcsr = value;
    modeUnknown = cpu.inDoubt;
    exceptionsUnknown = cpu.inDoubt;
  }

  private int x87Control() {
    cpu.doubtIf(x87ControlUnknown);
    return x87Control;
  }
}
