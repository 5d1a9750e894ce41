package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;

/** Decodes the three kinds of table that lead from an instruction to its line. */
final class LineTables {
  /** The size of an instruction, and of each word of its inline cache. */
  static final int CODE_UNIT = 2;

  private static final int NO_LINE_IN_3_10 = -128;

  // The kinds of entry from 3.11 on. Lower ones stay on their line.
  private static final int ONE_LINE = 10;
  private static final int NO_COLUMNS = 13;
  private static final int LONG_FORM = 14;

  private static final int STARTS_ENTRY = 0x80;
  private static final int DIGIT_BITS = 6;
  private static final int MORE_DIGITS = 1 << DIGIT_BITS;

  private LineTables() {}

  /**
   * An instruction that has no line of its own gets that of the one before it.
   *
   * @param offset in bytes; negative before the first instruction
   * @return 0 if the table is damaged
   */
  static int lineAt(int minor, Bytes table, int firstLine, int offset) {
    if (offset < 0) {
      return firstLine;
    }
    try {
      Cursor in = table.cursor(0);
      return firstLine
          + switch (minor) {
            case 9 -> inSteps(in, offset);
            case 10 -> inRanges(in, offset);
            default -> inLocations(in, offset);
          };
    } catch (MalformedException _) {
      return 0;
    }
  }

  /** Pairs of how far on the line changes, and by how much. */
  private static int inSteps(Cursor in, int offset) {
    int line = 0;
    int start = 0;
    while (in.hasRemaining()) {
      start += in.u8();
      if (start > offset) {
        break;
      }
      line += (byte) in.u8();
    }
    return line;
  }

  /** Pairs of a range's length, and how its line differs from the last. */
  private static int inRanges(Cursor in, int offset) {
    int line = 0;
    for (int end = 0; end <= offset && in.hasRemaining(); ) {
      end += in.u8();
      int change = (byte) in.u8();
      line += change == NO_LINE_IN_3_10 ? 0 : change;
    }
    return line;
  }

  /** Entries that begin with the bits 1KKKKLLL: a kind, and a length in code units less one. */
  private static int inLocations(Cursor in, int offset) {
    int line = 0;
    for (int end = 0; end <= offset && in.hasRemaining(); ) {
      int head = in.u8();
      if (head < STARTS_ENTRY) {
        continue; // the columns of the last entry
      }
      int kind = head >> 3 & 0xf;
      end += ((head & 7) + 1) * CODE_UNIT;
      if (kind == NO_COLUMNS || kind == LONG_FORM) {
        line += signedNumber(in);
      } else if (kind >= ONE_LINE && kind < NO_COLUMNS) {
        line += kind - ONE_LINE;
      }
    }
    return line;
  }

  private static int signedNumber(Cursor in) {
    int value = 0;
    int digit = MORE_DIGITS;
    for (int shift = 0; digit >= MORE_DIGITS && shift < Integer.SIZE; shift += DIGIT_BITS) {
      digit = in.u8();
      value |= (digit & (MORE_DIGITS - 1)) << shift;
    }
    return (value & 1) == 0 ? value >>> 1 : -(value >>> 1);
  }
}
