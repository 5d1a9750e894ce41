package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.bytes.Bytes;

/**
 * The kernel cannot probe AArch64's {@code retaa} and {@code retab}, so the instruction before one
 * stands in for it. That may still have to release the frame, or to compute the result.
 */
public final class SignedReturn {
  private static final int RETAA = 0xd65f0bff;
  private static final int KEY_B = 0x400;

  private SignedReturn() {}

  public static boolean is(int word) {
    return (word & ~KEY_B) == RETAA;
  }

  /** Whether a return probe is at an instruction that stands in for the return. */
  static boolean follows(Point point) {
    Bytes code = point.binary().elf().contentAt(point.address());
    return point.registers() == Registers.AARCH64
        && point.stage() == Point.Stage.RETURN
        && code.contains(0, 2 * Integer.BYTES)
        && !isPlainReturn(code.i32(0))
        && is(code.i32(Integer.BYTES));
  }

  /** What the function will return, at a point that it {@link #follows}. */
  static Fetch result(Point point) {
    int word = point.binary().elf().contentAt(point.address()).i32(0);
    boolean isPairLoad = (word & 0x3e400000) == 0x28400000;
    boolean isStore = (word & 0x0a400000) == 0x08000000 && (word & 0x30800000) != 0x30800000;
    if (isStore || (register(word, 0) != 0 && !(isPairLoad && register(word, 10) == 0))) {
      return point.registers().result();
    } else if ((word & 0x7fe0ffe0) == 0x2a0003e0) { // mov
      return register(word, 16) == 31 ? Fetch.constant(0) : valueOf(point, word, 16);
    } else if ((word & 0x7fe00000) == 0x52800000) { // mov of a small constant
      return Fetch.constant(word >>> 5 & 0xffff);
    } else if ((word & 0x3fc00000) == 0x11000000) { // add, sub of a small constant
      int constant = word >>> 10 & 0xfff;
      return valueOf(point, word, 5).plus((word & 1 << 30) == 0 ? constant : -constant);
    }
    throw new Unavailable(
        "is computed just before a return that cannot be probed; --kernel-returns waits for it");
  }

  private static boolean isPlainReturn(int word) {
    return (word & 0xfffffc1f) == 0xd65f0000;
  }

  private static Fetch valueOf(Point point, int word, int lowestBit) {
    return point.registers().byDwarfNumber(register(word, lowestBit));
  }

  private static int register(int word, int lowestBit) {
    return word >>> lowestBit & 0x1f;
  }
}
