package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import java.util.Arrays;

/**
 * Builds lines of printable text as bytes. A whole binary has millions, and a {@code StringBuilder}
 * would widen each letter for the sake of the arrows, to be checked and narrowed again afterwards.
 */
final class Utf8Lines {
  private byte[] bytes = new byte[0];
  private int size;
  private int lineStart;

  void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), 2 * size));
    }
  }

  /** Control characters are replaced, as by {@link Text#printable}. */
  Utf8Lines add(String text) {
    int length = text.length();
    reserve(length);
    byte[] target = bytes;
    int start = size;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        return add(Text.printable(text).getBytes(UTF_8));
      }
      target[start + i] = (byte) c;
    }
    size += length;
    return this;
  }

  Utf8Lines add(byte[] printable) {
    reserve(printable.length);
    System.arraycopy(printable, 0, bytes, size, printable.length);
    size += printable.length;
    return this;
  }

  /** Adds printable ASCII, and box-drawing characters and arrows, which take three bytes each. */
  void addDrawing(char[] cells, int from, int to) {
    reserve(3 * (to - from));
    byte[] target = bytes;
    int at = size;
    for (int i = from; i < to; i++) {
      char c = cells[i];
      if (c <= '~') {
        target[at++] = (byte) c;
      } else {
        target[at++] = (byte) (0xe0 | c >>> 12);
        target[at++] = (byte) (0x80 | (c >>> 6 & 0x3f));
        target[at++] = (byte) (0x80 | (c & 0x3f));
      }
    }
    size = at;
  }

  Utf8Lines spaces(int count) {
    reserve(count);
    for (int i = 0; i < count; i++) {
      bytes[size++] = ' ';
    }
    return this;
  }

  /** Sets a number right in a column that is wide enough for it. */
  void hex(long value, int width) {
    reserve(width);
    size += width;
    for (int place = 0; place < width; place++, value >>>= 4) {
      int digit = (int) value & 0xf;
      bytes[size - 1 - place] =
          (byte) (value == 0 && place > 0 ? ' ' : digit < 10 ? '0' + digit : 'a' - 10 + digit);
    }
  }

  /** Drops the spaces at its end. */
  void endLine() {
    while (size > lineStart && bytes[size - 1] == ' ') {
      size--;
    }
    reserve(1);
    bytes[size++] = '\n';
    lineStart = size;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }
}
