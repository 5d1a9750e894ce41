package dev.footfall.internal.isa.x86;

/** The 64 bytes of a vector, seen as lanes of 1, 2, 4 or 8 bytes. */
final class Lanes {
  static final int XMM = 16;
  static final int ZMM = 64;
  static final int WORDS = ZMM / Long.BYTES;

  final long[] words = new long[WORDS];

  long get(int lane, int size) {
    int offset = lane * size;
    return words[offset / Long.BYTES] >>> (offset * Byte.SIZE) & Bits.mask(size);
  }

  long signed(int lane, int size) {
    return Bits.signed(get(lane, size), size);
  }

  void set(int lane, int size, long value) {
    int offset = lane * size;
    int shift = offset * Byte.SIZE;
    long field = Bits.mask(size) << shift;
    words[offset / Long.BYTES] = (words[offset / Long.BYTES] & ~field) | (value << shift & field);
  }
}
