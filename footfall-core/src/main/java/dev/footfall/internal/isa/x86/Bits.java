package dev.footfall.internal.isa.x86;

/** Integers of 1, 2, 4 or 8 bytes, held in a {@code long}. */
final class Bits {
  static final int BYTE = 1;
  static final int WORD = 2;
  static final int DWORD = 4;
  static final int QWORD = 8;

  private Bits() {}

  static long mask(int size) {
    return -1L >>> (Long.SIZE - size * Byte.SIZE);
  }

  /** The lowest {@code count} bits, for a count from 0 up. */
  static long lowest(int count) {
    return count >= Long.SIZE ? -1 : (1L << count) - 1;
  }

  static long signed(long value, int size) {
    int unused = Long.SIZE - size * Byte.SIZE;
    return value << unused >> unused;
  }

  static boolean isNegative(long value, int size) {
    return isSet(value, size * Byte.SIZE - 1);
  }

  static boolean isSet(long value, int bit) {
    return (value >>> bit & 1) != 0;
  }

  static long allIf(boolean condition) {
    return condition ? -1 : 0;
  }

  /** The size that a mnemonic's letter stands for, or 0. */
  static int sizeOf(char letter) {
    return switch (letter) {
      case 'b' -> BYTE;
      case 'w' -> WORD;
      case 'd' -> DWORD;
      case 'q' -> QWORD;
      default -> 0;
    };
  }
}
