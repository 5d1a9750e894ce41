package dev.footfall.internal.dwarf;

import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;

/** Rows of a line program, a column an array. */
final class LineRows {
  static final int STATEMENT = 1;
  static final int PROLOGUE_END = 2;
  static final int FLAG_BITS = 2;

  long[] addresses = new long[0];
  int[] files = new int[0];
  int[] lines = new int[0];
  int[] discriminators = new int[0];

  /** The column, shifted left to make room for the flags. */
  int[] columnsAndFlags = new int[0];

  int size;

  void add(long address, int file, int line, int columnAndFlags, int discriminator) {
    if (size == addresses.length) {
      resize(2 * size + 1);
    }
    addresses[size] = address;
    files[size] = file;
    lines[size] = line;
    columnsAndFlags[size] = columnAndFlags;
    discriminators[size++] = discriminator;
  }

  /** The last row that starts at or before an address. */
  int floor(long address) {
    return RangeIndex.floor(addresses, 0, size, address);
  }

  void resize(int capacity) {
    addresses = Arrays.copyOf(addresses, capacity);
    files = Arrays.copyOf(files, capacity);
    lines = Arrays.copyOf(lines, capacity);
    columnsAndFlags = Arrays.copyOf(columnsAndFlags, capacity);
    discriminators = Arrays.copyOf(discriminators, capacity);
  }
}
