package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.isa.Isa;
import java.util.HexFormat;

/**
 * Classifies instructions by their bytes, above all those that the kernel emulates when probed. Any
 * other it copies and single-steps, which takes a second trap and costs several times as much.
 */
public final class Opcodes {
  /** Where the two instructions of {@link #specimen} are. */
  public static final int EMULATED_OFFSET = 0;

  public static final int STEPPED_OFFSET = 8;

  private static final int ENDBR64 = 0xfa1e0ff3;

  private Opcodes() {}

  /** Whether every supported kernel emulates the instruction at an offset. */
  public static boolean isEmulated(Isa isa, Bytes code, long offset) {
    if (!code.contains(offset, Integer.BYTES)) {
      return false;
    }
    if (isa == Isa.AARCH64) {
      int word = code.i32(offset);
      boolean isBranch = (word & 0x1c000000) == 0x14000000 && word >>> 25 != 0x6a;
      boolean formsAddress = (word & 0x1f000000) == 0x10000000;
      return isBranch || formsAddress;
    }
    int first = code.u8(offset);
    int second = code.u8(offset + 1);
    boolean isPush = ((first == 0x41 ? second : first) & 0xf8) == 0x50;
    boolean isConditional = (first & 0xf0) == 0x70 || (first == 0x0f && (second & 0xf0) == 0x80);
    boolean isCallOrJump = first == 0xe8 || first == 0xe9 || first == 0xeb;
    return isPush || isConditional || isCallOrJump || first == 0x90;
  }

  /** Two functions that do nothing. The first starts with an emulated instruction. */
  public static byte[] specimen(Isa isa) {
    return HexFormat.of()
        .parseHex(
            isa == Isa.AARCH64
                ? "01000014" + "c0035fd6" + "00000091" + "c0035fd6" // b .+4; ret; add; ret
                : "90c3cccccccccccc" + "89c0c3"); // nop; ret; padding; mov %eax,%eax; ret
  }

  /** Whether code starts with the mark of a branch target, which changes no register. */
  static boolean isLandingMark(Isa isa, Bytes code) {
    return isa != Isa.AARCH64 && code.contains(0, Integer.BYTES) && code.i32(0) == ENDBR64;
  }

  /** Whether code starts with a prefix that may repeat an instruction for any length of time. */
  static boolean mayRepeat(Isa isa, Bytes code) {
    return isa != Isa.AARCH64 && (code.u8(0) & 0xfe) == 0xf2 && !isLandingMark(isa, code);
  }

  /** Whether code starts with an instruction that works on several elements of an array at once. */
  static boolean isVectorAccess(Isa isa, Bytes code) {
    if (!code.contains(0, Long.BYTES)) {
      return false;
    }
    if (isa == Isa.AARCH64) {
      return (code.i32(0) & 0x9e000000) == 0x0e000000;
    }
    int first = code.u8(0);
    if (first == 0x62 || first == 0xc4 || first == 0xc5) {
      return first == 0x62 || (code.u8(first == 0xc4 ? 2 : 1) & 4) != 0;
    }
    int at = first == 0x66 || first == 0xf3 ? 1 : 0;
    at += (code.u8(at) & 0xf0) == 0x40 ? 1 : 0;
    int opcode = code.u8(at + 1);
    boolean movesIntegers = (opcode | 0x10) == 0x7f;
    boolean movesFloats = first != 0xf3 && ((opcode | 1) == 0x11 || (opcode | 1) == 0x29);
    boolean usesMemory = code.u8(at + 2) < 0xc0;
    return code.u8(at) == 0x0f && usesMemory && (movesIntegers || movesFloats);
  }
}
