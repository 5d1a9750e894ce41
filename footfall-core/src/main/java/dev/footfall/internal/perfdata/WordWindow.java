package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.nio.ByteOrder;

/**
 * A heap copy of the 64-bit words around the record being read. An array is quick to read from the
 * first sample on and quick to compile, which decides the time of a run of one second.
 */
final class WordWindow {
  private static final int LEAST_WORDS = 32;
  private static final int MOST_WORDS = 4096;

  private long[] words = new long[LEAST_WORDS];
  private Bytes source = Bytes.EMPTY;
  private boolean bigEndian;
  private long start;
  private int count;

  long wordAt(Bytes bytes, long offset) {
    if (!holds(bytes, offset, 1)) {
      load(bytes, offset, 1);
    }
    return words[(int) (offset - start) >> 3];
  }

  void copy(Bytes bytes, long offset, long[] target, int length) {
    if (!holds(bytes, offset, length)) {
      load(bytes, offset, length);
    }
    System.arraycopy(words, (int) (offset - start) >> 3, target, 0, length);
  }

  /** For a source that changes, such as a ring. */
  void forget() {
    count = 0;
  }

  boolean isBigEndian() {
    return bigEndian;
  }

  /** The first of two 32-bit fields that were read as one word. */
  int firstHalf(long word) {
    return (int) (bigEndian ? word >>> 32 : word);
  }

  int secondHalf(long word) {
    return (int) (bigEndian ? word : word >>> 32);
  }

  @SuppressWarnings("ReferenceEquality") // Bytes has no other equality
  private boolean holds(Bytes bytes, long offset, int length) {
    long distance = offset - start;
    return bytes == source
        && (distance & (Long.MIN_VALUE | 7)) == 0
        && (distance >> 3) + length <= count;
  }

  /** Reads further ahead while reading is sequential, and little after a jump. */
  private void load(Bytes bytes, long offset, int length) {
    long gap = offset - (start + 8L * count);
    int ahead = Math.abs(gap) <= 8 * LEAST_WORDS ? Math.min(2 * count, MOST_WORDS) : 0;
    count =
        (int)
            Math.max(length, Math.min(Math.max(ahead, LEAST_WORDS), (bytes.size() - offset) >> 3));
    if (count > words.length) {
      words = new long[count];
    }
    source = bytes;
    start = offset;
    bigEndian = bytes.order().equals(ByteOrder.BIG_ENDIAN);
    bytes.copy(offset, words, 0, count);
  }
}
