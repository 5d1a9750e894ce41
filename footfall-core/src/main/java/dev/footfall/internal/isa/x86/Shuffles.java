package dev.footfall.internal.isa.x86;

import static dev.footfall.internal.isa.x86.Bits.BYTE;
import static dev.footfall.internal.isa.x86.Bits.DWORD;
import static dev.footfall.internal.isa.x86.Bits.QWORD;
import static dev.footfall.internal.isa.x86.Bits.WORD;
import static dev.footfall.internal.isa.x86.Lanes.XMM;

import org.jspecify.annotations.Nullable;

/** The instructions that rearrange lanes. Most do so within each block of 16 bytes. */
final class Shuffles {
  private static final int QUARTET = 4;
  private static final int CLEAR_BLOCK = 8;

  private Shuffles() {}

  static @Nullable Action compile(Decoded decoded) {
    return decoded.hasImmediate() ? byImmediate(decoded, decoded.immediate()) : byName(decoded);
  }

  private static @Nullable Action byName(Decoded decoded) {
    return switch (decoded.name()) {
      case "punpcklbw" -> interleave(decoded, BYTE, false);
      case "punpcklwd" -> interleave(decoded, WORD, false);
      case "punpckldq", "unpcklps" -> interleave(decoded, DWORD, false);
      case "punpcklqdq", "unpcklpd" -> interleave(decoded, QWORD, false);
      case "punpckhbw" -> interleave(decoded, BYTE, true);
      case "punpckhwd" -> interleave(decoded, WORD, true);
      case "punpckhdq", "unpckhps" -> interleave(decoded, DWORD, true);
      case "punpckhqdq", "unpckhpd" -> interleave(decoded, QWORD, true);
      case "packsswb" -> pack(decoded, BYTE, true);
      case "packssdw" -> pack(decoded, WORD, true);
      case "packuswb" -> pack(decoded, BYTE, false);
      case "packusdw" -> pack(decoded, WORD, false);
      case "movddup" -> Lanewise.unary(decoded, QWORD, (a, _, i) -> a.get(i & ~1, QWORD));
      case "movsldup" -> Lanewise.unary(decoded, DWORD, (a, _, i) -> a.get(i & ~1, DWORD));
      case "movshdup" -> Lanewise.unary(decoded, DWORD, (a, _, i) -> a.get(i | 1, DWORD));
      case "pshufb" -> Lanewise.binary(decoded, BYTE, Shuffles::chosenByte);
      case "permb", "permw", "permd", "permq" -> permute(decoded, decoded.suffixSize());
      case "permps" -> permute(decoded, DWORD);
      case "permpd" -> permute(decoded, QWORD);
      default -> null;
    };
  }

  private static @Nullable Action byImmediate(Decoded decoded, int control) {
    return switch (decoded.name()) {
      case "pshufd", "permilps" ->
          Lanewise.unary(decoded, DWORD, (a, _, i) -> a.get(inQuartet(control, i), DWORD));
      case "permq", "permpd" ->
          Lanewise.unary(decoded, QWORD, (a, _, i) -> a.get(inQuartet(control, i), QWORD));
      case "pshuflw" -> shuffleWords(decoded, control, 0);
      case "pshufhw" -> shuffleWords(decoded, control, QUARTET);
      case "shufps" ->
          Lanewise.binary(
              decoded,
              DWORD,
              (a, b, i) -> (i % QUARTET < 2 ? a : b).get(inQuartet(control, i), DWORD));
      case "shufpd" ->
          Lanewise.binary(
              decoded, QWORD, (a, b, i) -> (i % 2 == 0 ? a : b).get(inPair(control, i), QWORD));
      case "permilpd" ->
          Lanewise.unary(decoded, QWORD, (a, _, i) -> a.get(inPair(control, i), QWORD));
      case "pslldq" -> Lanewise.unary(decoded, BYTE, (a, _, i) -> inBlock(a, i, -control));
      case "psrldq" -> Lanewise.unary(decoded, BYTE, (a, _, i) -> inBlock(a, i, control));
      case "palignr" ->
          Lanewise.binary(
              decoded, BYTE, (a, b, i) -> inBlock(b, i, control) | inBlock(a, i, control - XMM));
      case "pblendw" -> blend(decoded, control, WORD);
      case "pblendd", "blendps" -> blend(decoded, control, DWORD);
      case "blendpd" -> blend(decoded, control, QWORD);
      case "perm2i128", "perm2f128" ->
          Lanewise.binary(decoded, QWORD, (a, b, i) -> chosenBlock(a, b, i, control));
      default -> null;
    };
  }

  /** The lane of the same four that two bits of the control choose. */
  private static int inQuartet(int control, int lane) {
    return lane - lane % QUARTET + (control >>> (lane % QUARTET * 2)) % QUARTET;
  }

  private static int inPair(int control, int lane) {
    return (lane & ~1) + (control >>> lane & 1);
  }

  /** The byte at a distance, or 0 if that is outside the block. */
  private static long inBlock(Lanes from, int lane, int distance) {
    int position = lane % XMM + distance;
    return position >= 0 && position < XMM ? from.get(lane + distance, BYTE) : 0;
  }

  private static long chosenByte(Lanes from, Lanes choices, int lane) {
    int choice = (int) choices.signed(lane, BYTE);
    return choice < 0 ? 0 : from.get(lane - lane % XMM + choice % XMM, BYTE);
  }

  private static long chosenBlock(Lanes a, Lanes b, int lane, int control) {
    int choice = control >>> (lane / 2 * QUARTET);
    Lanes from = Bits.isSet(choice, 1) ? b : a;
    return (choice & CLEAR_BLOCK) != 0 ? 0 : from.get((choice & 1) * 2 + lane % 2, QWORD);
  }

  private static Action shuffleWords(Decoded decoded, int control, int half) {
    return Lanewise.unary(
        decoded, WORD, (a, _, i) -> a.get((i & QUARTET) == half ? inQuartet(control, i) : i, WORD));
  }

  private static Action blend(Decoded decoded, int control, int size) {
    return Lanewise.binary(
        decoded, size, (a, b, i) -> (Bits.isSet(control, i % Byte.SIZE) ? b : a).get(i, size));
  }

  private static Action permute(Decoded decoded, int size) {
    int last = decoded.target().size() / size - 1;
    return Lanewise.binary(
        decoded, size, (choices, from, i) -> from.get((int) choices.get(i, size) & last, size));
  }

  private static Action interleave(Decoded decoded, int size, boolean high) {
    int lanes = XMM / size;
    int start = high ? lanes / 2 : 0;
    return Lanewise.binary(
        decoded,
        size,
        (a, b, i) -> (i % 2 == 0 ? a : b).get(i - i % lanes + start + i % lanes / 2, size));
  }

  private static Action pack(Decoded decoded, int size, boolean signed) {
    int half = XMM / size / 2;
    return Lanewise.binary(
        decoded,
        size,
        (a, b, i) -> {
          long wide = (i / half % 2 == 0 ? a : b).signed(i / half / 2 * half + i % half, 2 * size);
          return signed
              ? VectorArithmetic.saturated(wide, size)
              : Math.clamp(wide, 0, Bits.mask(size));
        });
  }
}
