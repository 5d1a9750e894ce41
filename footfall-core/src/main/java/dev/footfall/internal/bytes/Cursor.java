package dev.footfall.internal.bytes;

/** Reads {@link Bytes} field by field. Not thread-safe. */
public final class Cursor {
  private final Bytes bytes;
  private long position;

  Cursor(Bytes bytes, long position) {
    this.bytes = bytes;
    this.position = position;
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
    return bytes.u8(advance(1));
  }

  public int u16() {
    return bytes.u16(advance(2));
  }

  public int i32() {
    return bytes.i32(advance(4));
  }

  public long u32() {
    return bytes.u32(advance(4));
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

  private long advance(long length) {
    long start = position;
    position += length;
    return start;
  }
}
