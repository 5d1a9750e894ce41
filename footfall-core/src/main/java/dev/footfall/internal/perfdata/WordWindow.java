package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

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

  /** Of the source. It is kept, since making one takes longer than copying a record's head. */
  private LongBuffer view = LongBuffer.allocate(0);

  private long viewStart;
  private long start;
  private int count;

  long wordAt(Bytes bytes, long offset) {
    int index = cover(bytes, offset, 1);
    return words[index];
  }

  void copy(Bytes bytes, long offset, long[] target, int length) {
    int index = cover(bytes, offset, length);
    System.arraycopy(words, index, target, 0, length);
  }

  /** Makes {@link #words} hold so many from an offset on, and returns the index of the first. */
  @SuppressWarnings("ReferenceEquality") // Bytes has no other equality
  int cover(Bytes bytes, long offset, int length) {
    long distance = offset - start;
    if (bytes == source
        && (distance & (Long.MIN_VALUE | 7)) == 0
        && (distance >> 3) + length <= count) {
      return (int) distance >> 3;
    }
    load(bytes, offset, length);
    return 0;
  }

  /** The index in {@link #words} of the word at an offset, or -1 if that is not there. */
  int indexOf(Bytes bytes, long offset) {
    long distance = offset - start;
    return bytes.equals(source) && distance >= 0 && distance < 8L * count && distance % 8 == 0
        ? (int) distance / 8
        : -1;
  }

  /** Valid until the next call of another method that reads. */
  long[] words() {
    return words;
  }

  /** How many of the {@link #words} are filled. */
  int count() {
    return count;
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
    long distance = offset - viewStart;
    if (!bytes.equals(source)
        || distance < 0
        || distance % 8 != 0
        || distance / 8 + count > view.limit()) {
      source = bytes;
      bigEndian = bytes.order().equals(ByteOrder.BIG_ENDIAN);
      view = bytes.wordsFrom(offset);
      viewStart = offset;
    }
    start = offset;
    if (count <= view.limit()) {
      view.get((int) ((offset - viewStart) / 8), words, 0, count);
    } else {
      bytes.copy(offset, words, 0, count);
    }
  }
}
