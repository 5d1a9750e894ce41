package dev.footfall.internal.isa.x86;

import org.jspecify.annotations.Nullable;

/**
 * SSE4.2's comparisons of strings.
 *
 * @param explicit whether the lengths are in rax and rdx, and not marked by a zero
 * @param givesIndex whether the result is an index in ecx, and not a mask in xmm0
 */
record TextComparison(Decoded decoded, boolean explicit, boolean givesIndex) implements Action {
  private static final int WORDS_BIT = 0;
  private static final int SIGNED_BIT = 1;
  private static final int MODE_SHIFT = 2;
  private static final int NEGATE_BIT = 4;
  private static final int NEGATE_VALID_ONLY_BIT = 5;
  private static final int LAST_INDEX_BIT = 6;
  private static final int ANY = 0;
  private static final int RANGES = 1;
  private static final int EACH = 2;

  static @Nullable Action compile(Decoded decoded) {
    return switch (decoded.name()) {
      case "pcmpistri" -> new TextComparison(decoded, false, true);
      case "pcmpistrm" -> new TextComparison(decoded, false, false);
      case "pcmpestri" -> new TextComparison(decoded, true, true);
      case "pcmpestrm" -> new TextComparison(decoded, true, false);
      default -> null;
    };
  }

  @Override
  public void run(Cpu cpu) {
    Lanes pattern = cpu.vectors.read(decoded, decoded.left(), cpu.vectors.left);
    Lanes text = cpu.vectors.read(decoded, decoded.right(), cpu.vectors.right);
    int patternLength = length(cpu, pattern, Cpu.RAX);
    int textLength = length(cpu, text, Cpu.RDX);
    long found = 0;
    for (int at = 0; at < count(); at++) {
      found |= (matches(pattern, patternLength, text, textLength, at) ? 1L : 0) << at;
    }
    if (option(NEGATE_BIT)) {
      found ^= Bits.lowest(option(NEGATE_VALID_ONLY_BIT) ? textLength : count());
    }
    if (givesIndex) {
      cpu.setGeneral(Cpu.RCX, Bits.DWORD, index(found));
    } else {
      writeMask(cpu, found);
    }
    cpu.setFlags(
        Flags.STATUS,
        Flags.when(found != 0, Flags.CARRY)
            | Flags.when(textLength < count(), Flags.ZERO)
            | Flags.when(patternLength < count(), Flags.SIGN)
            | Flags.when(Bits.isSet(found, 0), Flags.OVERFLOW));
  }

  private boolean matches(Lanes pattern, int patternLength, Lanes text, int textLength, int at) {
    int mode = decoded.immediate() >>> MODE_SHIFT & 3;
    if (mode == EACH) {
      return (at < patternLength && at < textLength)
          ? character(pattern, at) == character(text, at)
          : (at >= patternLength && at >= textLength);
    } else if (mode == ANY || mode == RANGES) {
      return at < textLength
          && isInSet(pattern, patternLength, character(text, at), mode == RANGES);
    }
    for (int i = 0; i < patternLength && at + i < count(); i++) {
      if (at + i >= textLength || character(pattern, i) != character(text, at + i)) {
        return false;
      }
    }
    return true;
  }

  private boolean isInSet(Lanes set, int length, long wanted, boolean ranges) {
    int width = ranges ? 2 : 1;
    for (int i = 0; i + width <= length; i += width) {
      if (character(set, i) <= wanted && wanted <= character(set, i + width - 1)) {
        return true;
      }
    }
    return false;
  }

  private int length(Cpu cpu, Lanes string, int register) {
    if (explicit) {
      long given = (int) cpu.general(register, Bits.DWORD);
      return (int) Math.min(Math.abs(given), count());
    }
    int length = 0;
    while (length < count() && string.get(length, size()) != 0) {
      length++;
    }
    return length;
  }

  private int index(long found) {
    if (found == 0) {
      return count();
    }
    return Long.numberOfTrailingZeros(option(LAST_INDEX_BIT) ? Long.highestOneBit(found) : found);
  }

  /** The bit that chooses the last index here chooses a mask of whole lanes. */
  private void writeMask(Cpu cpu, long found) {
    Lanes mask = cpu.vectors.result;
    mask.words[0] = found;
    mask.words[1] = 0;
    for (int lane = 0; lane < count() && option(LAST_INDEX_BIT); lane++) {
      mask.set(lane, size(), Bits.allIf(Bits.isSet(found, lane)));
    }
    cpu.vectors.writeRegister(0, Lanes.XMM, mask, decoded.isLegacy());
  }

  private long character(Lanes string, int at) {
    return option(SIGNED_BIT) ? string.signed(at, size()) : string.get(at, size());
  }

  private boolean option(int bit) {
    return Bits.isSet(decoded.immediate(), bit);
  }

  private int size() {
    return option(WORDS_BIT) ? Bits.WORD : Bits.BYTE;
  }

  private int count() {
    return Lanes.XMM / size();
  }
}
