package dev.footfall.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing buffer that binary formats are written into: the counterpart of {@link Cursor}. */
public final class ByteSink {
  private final boolean bigEndian;
  private byte[] buffer = new byte[64];
  private int size;

  /** A little-endian sink. */
  public ByteSink() {
    this(ByteOrder.LITTLE_ENDIAN);
  }

  public ByteSink(ByteOrder order) {
    bigEndian = order.equals(ByteOrder.BIG_ENDIAN);
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public ByteSink u8(long value) {
    int at = reserve(1);
    buffer[at] = (byte) value;
    return this;
  }

  public ByteSink u16(long value) {
    return unsigned(value, 2);
  }

  public ByteSink u32(long value) {
    return unsigned(value, 4);
  }

  public ByteSink u64(long value) {
    return unsigned(value, 8);
  }

  /** The low {@code width} bytes of {@code value}. */
  public ByteSink unsigned(long value, int width) {
    return patch(reserve(width), value, width);
  }

  /** Overwrites a field whose value was not known when it was written. */
  public ByteSink patch(int offset, long value, int width) {
    for (int i = 0; i < width; i++) {
      buffer[offset + (bigEndian ? width - 1 - i : i)] = (byte) (value >>> (8 * i));
    }
    return this;
  }

  public ByteSink uleb128(long value) {
    for (; (value & ~0x7fL) != 0; value >>>= 7) {
      u8(value | 0x80);
    }
    return u8(value);
  }

  public ByteSink sleb128(long value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7) {
      u8(value | 0x80);
    }
    return u8(value & 0x7f);
  }

  public ByteSink bytes(byte[] data) {
    return bytes(data, 0, data.length);
  }

  public ByteSink bytes(Bytes data) {
    int length = Math.toIntExact(data.size());
    int at = reserve(length);
    data.copy(0, buffer, at, length);
    return this;
  }

  public ByteSink bytes(ByteSink other) {
    return bytes(other.buffer, 0, other.size);
  }

  public ByteSink bytes(byte[] data, int from, int length) {
    int at = reserve(length);
    System.arraycopy(data, from, buffer, at, length);
    return this;
  }

  public ByteSink cString(String text) {
    return bytes(text.getBytes(UTF_8)).u8(0);
  }

  public ByteSink zeros(int count) {
    int at = reserve(count);
    Arrays.fill(buffer, at, size, (byte) 0);
    return this;
  }

  /** Pads with zeros to a multiple of {@code alignment}. */
  public ByteSink align(int alignment) {
    return zeros(Math.floorMod(-size, alignment));
  }

  public byte[] toArray() {
    return Arrays.copyOf(buffer, size);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(buffer, 0, size);
  }

  private int reserve(int length) {
    int start = size;
    size = Math.addExact(size, length);
    if (size > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size, 2 * buffer.length));
    }
    return start;
  }
}
