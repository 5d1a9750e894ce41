package dev.footfall.internal.runtime.hotspot;

import java.util.function.LongToIntFunction;

/**
 * Reads HotSpot's variable-length integers: up to five bytes, least significant first, each worth
 * 64 times the one before. The 64 highest byte values say that more follow.
 */
final class PackedStream {
  /** From this release on no byte is zero, and the tables for debuggers do not say so. */
  private static final int FIRST_RELEASE_WITHOUT_ZERO = 20;

  private static final int FIRST_CONTINUING_BYTE = 192;
  private static final int BITS_PER_BYTE = 6;
  private static final int MAX_BYTES = 5;

  private final LongToIntFunction bytes;
  private final int lowestByte;
  private long position;

  PackedStream(LongToIntFunction bytes, int release, long address) {
    this.bytes = bytes;
    this.lowestByte = release >= FIRST_RELEASE_WITHOUT_ZERO ? 1 : 0;
    this.position = address;
  }

  int rawByte() {
    return bytes.applyAsInt(position++);
  }

  int unsigned() {
    int sum = 0;
    for (int i = 0; i < MAX_BYTES; i++) {
      int next = rawByte();
      sum += (next - lowestByte) << (BITS_PER_BYTE * i);
      if (next < FIRST_CONTINUING_BYTE) {
        break;
      }
    }
    return sum;
  }

  int signed() {
    int zigzag = unsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
