package dev.footfall.internal.isa.x86;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Moves of whole vectors, and of lanes into and out of them. */
final class VectorMoves {
  private static final int INSERT_TARGET_SHIFT = 4;
  private static final int INSERT_SOURCE_SHIFT = 6;

  private VectorMoves() {}

  static @Nullable Action compile(Decoded decoded) {
    return switch (decoded.name()) {
      case "movdqa", "movdqu", "movdqa64", "movdqu64", "movapd", "movupd", "lddqu" ->
          whole(decoded, Bits.QWORD);
      case "movntdq", "movntdqa", "movntps", "movntpd" -> whole(decoded, Bits.QWORD);
      case "movaps", "movups", "movdqa32", "movdqu32" -> whole(decoded, Bits.DWORD);
      case "movdqu16" -> whole(decoded, Bits.WORD);
      case "movdqu8" -> whole(decoded, Bits.BYTE);
      case "movd" -> lowLane(decoded, Bits.DWORD);
      case "movq" -> lowLane(decoded, Bits.QWORD);
      case "movss" -> scalar(decoded, Bits.DWORD);
      case "movsd" -> scalar(decoded, Bits.QWORD);
      case "movlps", "movlpd" -> half(decoded, 0);
      case "movhps", "movhpd", "movlhps" -> half(decoded, 1);
      case "movhlps" ->
          cpu -> {
            long high = cpu.vectors.lane(decoded.right().number(), 1, Bits.QWORD);
            cpu.vectors.writeLane(decoded, decoded.left(), 0, Bits.QWORD, high);
          };
      case "pinsrb", "pinsrw", "pinsrd", "pinsrq" ->
          insert(decoded, decoded.immediate(), decoded.suffixSize());
      case "pextrb", "pextrw", "pextrd", "pextrq" ->
          extract(decoded, decoded.immediate(), decoded.suffixSize());
      case "extractps" -> extract(decoded, decoded.immediate(), Bits.DWORD);
      case "insertps" -> insertSingle(decoded);
      case "pbroadcastb", "pbroadcastw", "pbroadcastd", "pbroadcastq" ->
          broadcast(decoded, decoded.suffixSize(), decoded.suffixSize());
      case "broadcastss" -> broadcast(decoded, Bits.DWORD, Bits.DWORD);
      case "broadcastsd" -> broadcast(decoded, Bits.QWORD, Bits.QWORD);
      case "broadcasti128", "broadcastf128", "broadcasti32x4", "broadcastf32x4" ->
          broadcast(decoded, Lanes.XMM, Bits.DWORD);
      case "inserti128", "insertf128", "inserti32x4", "insertf32x4", "inserti32x8" ->
          insertPart(decoded, Bits.DWORD);
      case "inserti64x2", "insertf64x2", "inserti64x4", "insertf64x4" ->
          insertPart(decoded, Bits.QWORD);
      case "extracti128", "extractf128", "extracti32x4", "extractf32x4", "extracti32x8" ->
          extractPart(decoded, Bits.DWORD);
      case "extracti64x2", "extractf64x2", "extracti64x4", "extractf64x4" ->
          extractPart(decoded, Bits.QWORD);
      default -> widening(decoded);
    };
  }

  private static Action whole(Decoded decoded, int laneSize) {
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      unit.read(decoded, decoded.right(), unit.result, unit.selected(decoded), laneSize);
      unit.write(decoded, unit.result, laneSize);
    };
  }

  /** Moves the lowest lane, and clears the others of a target register. */
  private static Action lowLane(Decoded decoded, int size) {
    Operand from = decoded.right().sized(size);
    if (!decoded.target().isVector()) {
      return cpu -> cpu.write(decoded.target(), cpu.read(from));
    }
    return cpu -> {
      Lanes result = cpu.vectors.result;
      Arrays.fill(result.words, 0);
      result.words[0] = cpu.read(from);
      cpu.vectors.write(decoded, result, size);
    };
  }

  private static @Nullable Action scalar(Decoded decoded, int size) {
    if (!decoded.has(Operand.Kind.MEMORY)) {
      return insert(decoded, 0, size);
    }
    return decoded.mask() == 0 ? lowLane(decoded, size) : null;
  }

  private static Action half(Decoded decoded, int lane) {
    return decoded.target().isMemory()
        ? extract(decoded, lane, Bits.QWORD)
        : insert(decoded, lane, Bits.QWORD);
  }

  private static Action insert(Decoded decoded, int index, int size) {
    Operand from = decoded.right().sized(size);
    int lane = index % (Lanes.XMM / size);
    return cpu -> cpu.vectors.writeLane(decoded, decoded.left(), lane, size, cpu.read(from));
  }

  private static Action extract(Decoded decoded, int index, int size) {
    int lane = index % (Lanes.XMM / size);
    return cpu ->
        cpu.write(decoded.target(), cpu.vectors.lane(decoded.right().number(), lane, size));
  }

  private static Action insertSingle(Decoded decoded) {
    int control = decoded.immediate();
    int from = decoded.right().isMemory() ? 0 : control >>> INSERT_SOURCE_SHIFT;
    int to = control >>> INSERT_TARGET_SHIFT & 3;
    return Lanewise.binary(
        decoded,
        Bits.DWORD,
        (a, b, i) ->
            Bits.isSet(control, i) ? 0 : i == to ? b.get(from, Bits.DWORD) : a.get(i, Bits.DWORD));
  }

  private static Action broadcast(Decoded decoded, int bytes, int size) {
    Operand from = decoded.right().sized(bytes);
    int lanes = bytes / size;
    return Lanewise.of(decoded, from, from, size, (a, _, i) -> a.get(i % lanes, size));
  }

  private static Action insertPart(Decoded decoded, int size) {
    int lanes = decoded.right().size() / size;
    int part = decoded.immediate() % (decoded.target().size() / decoded.right().size());
    return Lanewise.binary(
        decoded, size, (a, b, i) -> i / lanes == part ? b.get(i % lanes, size) : a.get(i, size));
  }

  private static Action extractPart(Decoded decoded, int size) {
    int lanes = decoded.target().size() / size;
    int part = decoded.immediate() % (decoded.right().size() / decoded.target().size());
    return Lanewise.unary(decoded, size, (a, _, i) -> a.get(part * lanes + i, size));
  }

  /** pmovzxbw and its kin, whose last two letters are the sizes before and after. */
  private static @Nullable Action widening(Decoded decoded) {
    boolean signed = decoded.stem(2).equals("pmovsx");
    if (!signed && !decoded.stem(2).equals("pmovzx")) {
      return null;
    }
    int narrow = Bits.sizeOf(decoded.name().charAt(decoded.name().length() - 2));
    int wide = decoded.suffixSize();
    Operand from = decoded.right().sized(decoded.target().size() / wide * narrow);
    return Lanewise.of(
        decoded, from, from, wide, (a, _, i) -> signed ? a.signed(i, narrow) : a.get(i, narrow));
  }
}
