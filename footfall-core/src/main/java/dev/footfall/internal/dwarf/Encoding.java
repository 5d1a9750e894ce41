package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Cursor;

/** What decides the sizes of the fields of a unit or table. */
record Encoding(int version, int addressSize, int offsetSize) {
  private static final long ESCAPE_TO_64_BITS = 0xffffffffL;

  /** Reads the start of an initial length. The length itself follows, with the size returned. */
  static int readOffsetSize(Cursor in) {
    if (in.bytes().u32(in.position()) != ESCAPE_TO_64_BITS) {
      return Integer.BYTES;
    }
    in.skip(Integer.BYTES);
    return Long.BYTES;
  }

  /** Reads the rest of an initial length, and returns the offset at which its table ends. */
  static long readEnd(Cursor in, int offsetSize) {
    long length = in.unsigned(offsetSize);
    if (!in.bytes().contains(in.position(), length)) {
      throw in.malformed("a DWARF table runs past the end of its section");
    }
    return in.position() + length;
  }

  static int readVersion(Cursor in) {
    int version = in.u16();
    if (version < 2 || version > 5) {
      throw in.malformed("DWARF version " + version + " is not known");
    }
    return version;
  }

  int initialLengthSize() {
    return offsetSize == Long.BYTES ? Integer.BYTES + Long.BYTES : Integer.BYTES;
  }

  long largestAddress() {
    return -1L >>> (Long.SIZE - Byte.SIZE * addressSize);
  }
}
