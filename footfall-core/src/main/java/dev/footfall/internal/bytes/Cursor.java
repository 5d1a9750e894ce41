package dev.footfall.internal.bytes;

import java.nio.ByteOrder;

/** Reads {@link Bytes} field by field. Not thread-safe. */
public final class Cursor {
  private static final byte[] NOTHING = {};
  private static final int LEAST_AHEAD = 1 << 8;
  private static final int MOST_AHEAD = 1 << 12;

  private final Bytes bytes;
  private long position;

  private boolean readsAhead;

  /** A copy of the bytes from {@link #aheadStart} to {@link #aheadEnd}. */
  private byte[] ahead = NOTHING;

  private long aheadStart;
  private long aheadEnd;

  Cursor(Bytes bytes, long position) {
    this.bytes = bytes;
    this.position = position;
  }

  /**
   * Makes this read single bytes through a copy on the heap, which is several times as quick until
   * the code is fully compiled. It is for long runs of small fields. Returns this.
   */
  public Cursor readingAhead() {
    readsAhead = true;
    return this;
  }

  /**
   * For a loop that reads the copy itself: where an offset is in {@link #ahead}, or -1 if it is not
   * there. What follows it is valid up to {@link #aheadLength}, and until the next read.
   */
  public int aheadIndex(long offset) {
    return offset >= aheadStart && offset < aheadEnd ? (int) (offset - aheadStart) : -1;
  }

  public byte[] ahead() {
    return ahead;
  }

  public int aheadLength() {
    return (int) (aheadEnd - aheadStart);
  }

  public Bytes bytes() {
    return bytes;
  }

  public long position() {
    return position;
  }

  public void seek(long offset) {
    position = offset;
  }

  public long remaining() {
    return bytes.size() - position;
  }

  public boolean hasRemaining() {
    return position < bytes.size();
  }

  public void skip(long length) {
    bytes.check(position, length);
    position += length;
  }

  public int u8() {
    long at = position++;
    return at >= aheadStart && at < aheadEnd ? ahead[(int) (at - aheadStart)] & 0xff : fetch(at);
  }

  public int u16() {
    return bytes.u16(advance(2));
  }

  public int i32() {
    return bytes.i32(advance(4));
  }

  public long u32() {
    long at = advance(4);
    if (at < aheadStart || at > aheadEnd - 4) {
      return bytes.u32(at);
    }
    int i = (int) (at - aheadStart);
    int value =
        (ahead[i] & 0xff)
            | (ahead[i + 1] & 0xff) << 8
            | (ahead[i + 2] & 0xff) << 16
            | ahead[i + 3] << 24;
    return Integer.toUnsignedLong(
        bytes.order().equals(ByteOrder.BIG_ENDIAN) ? Integer.reverseBytes(value) : value);
  }

  public long u64() {
    return bytes.u64(advance(8));
  }

  /** An unsigned integer of 1, 2, 4 or 8 bytes. */
  public long unsigned(int size) {
    return switch (size) {
      case 1 -> u8();
      case 2 -> u16();
      case 4 -> u32();
      case 8 -> u64();
      default -> throw malformed("an integer cannot have " + size + " bytes");
    };
  }

  public long uleb128() {
    long at = position;
    if (at >= aheadStart && at < aheadEnd && ahead[(int) (at - aheadStart)] >= 0) {
      position++;
      return ahead[(int) (at - aheadStart)];
    }
    if (!readsAhead
        && bytes.contains(at, Long.BYTES)
        && bytes.order().equals(ByteOrder.LITTLE_ENDIAN)) {
      // One checked read serves for all but the longest numbers.
      long word = bytes.u64(at);
      long value = 0;
      for (int i = 0; i < Long.BYTES; i++, word >>>= Byte.SIZE) {
        value |= (word & 0x7f) << (7 * i);
        if ((word & 0x80) == 0) {
          position += i + 1;
          return value;
        }
      }
    }
    return uleb128ByBytes();
  }

  private long uleb128ByBytes() {
    long value = 0;
    for (int shift = 0; ; shift = Math.min(shift + 7, Long.SIZE)) {
      int next = u8();
      if (shift < Long.SIZE) {
        value |= (long) (next & 0x7f) << shift;
      }
      if (next < 0x80) {
        return value;
      }
    }
  }

  public long sleb128() {
    long start = position;
    long value = uleb128();
    long unused = Long.SIZE - 7 * (position - start);
    return unused > 0 ? value << unused >> unused : value;
  }

  public String cString() {
    long length = bytes.cStringLength(position);
    return bytes.string(advance(length + 1), length);
  }

  public void skipCString() {
    for (long at = position; at >= aheadStart && at < aheadEnd; at++) {
      if (ahead[(int) (at - aheadStart)] == 0) {
        position = at + 1;
        return;
      }
    }
    position += bytes.cStringLength(position) + 1;
  }

  /** The next {@code length} bytes, not copied. */
  public Bytes slice(long length) {
    return bytes.slice(advance(length), length);
  }

  /**
   * Checks a count that was read from the input against the bytes left, so that a damaged one
   * cannot size an allocation.
   */
  public int count(long claimed, int minimumItemSize) {
    if (claimed < 0 || claimed > Math.min(remaining() / minimumItemSize, Integer.MAX_VALUE - 8)) {
      throw malformed("a count of " + Long.toUnsignedString(claimed) + " is more than fits here");
    }
    return (int) claimed;
  }

  /** An error, to be thrown, at the current position. */
  public MalformedException malformed(String problem) {
    return bytes.malformed(position, problem);
  }

  private int fetch(long offset) {
    if (readsAhead && bytes.contains(offset, 1)) {
      if (ahead.length < MOST_AHEAD) {
        ahead = new byte[Math.clamp(4L * ahead.length, LEAST_AHEAD, MOST_AHEAD)];
      }
      aheadStart = offset;
      aheadEnd = offset + bytes.copyUpTo(offset, ahead, 0, ahead.length);
    }
    return bytes.u8(offset);
  }

  private long advance(long length) {
    long start = position;
    position += length;
    return start;
  }
}
