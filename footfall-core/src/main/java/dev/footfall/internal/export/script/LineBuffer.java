package dev.footfall.internal.export.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Builds columns of text as bytes, with no object for a number. */
final class LineBuffer {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(UTF_8);
  private static final int LONGEST_NUMBER = 20;

  private byte[] bytes = new byte[256];
  private int size;

  static byte[] encode(String text) {
    return Text.printable(text).getBytes(UTF_8);
  }

  int size() {
    return size;
  }

  LineBuffer add(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  LineBuffer add(byte[] text) {
    reserve(text.length);
    System.arraycopy(text, 0, bytes, size, text.length);
    size += text.length;
    return this;
  }

  /** Control characters become {@code ?}. */
  LineBuffer add(String text) {
    return add(encode(text));
  }

  /** Nothing for a negative count. */
  LineBuffer repeat(char ascii, int count) {
    reserve(count);
    for (int i = 0; i < count; i++) {
      bytes[size++] = (byte) ascii;
    }
    return this;
  }

  LineBuffer hex(long value, int width) {
    int digits = Math.max(1, (Long.SIZE + 3 - Long.numberOfLeadingZeros(value)) / 4);
    repeat(' ', width - digits).reserve(digits);
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
      bytes[size++] = DIGITS[(int) (value >>> shift) & 0xf];
    }
    return this;
  }

  LineBuffer decimal(long value, int width, char padding) {
    if (value < 0) {
      String text = Long.toString(value);
      return repeat(padding, width - text.length()).add(text);
    }
    int digits = 1;
    for (long rest = value / 10; rest > 0; rest /= 10) {
      digits++;
    }
    repeat(padding, width - digits).reserve(LONGEST_NUMBER);
    size += digits;
    long rest = value;
    for (int i = 1; i <= digits; i++, rest /= 10) {
      bytes[size - i] = DIGITS[(int) (rest % 10)];
    }
    return this;
  }

  /** What was added since the buffer had this size. */
  byte[] since(int start) {
    return Arrays.copyOfRange(bytes, start, size);
  }

  void drainTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
    size = 0;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
