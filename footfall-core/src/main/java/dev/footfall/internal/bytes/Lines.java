package dev.footfall.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * Reads text line by line and field by field, allocating only the strings that are asked for.
 * Byte-order marks, UTF-16, CR and CRLF line ends, trailing space and blank lines make no
 * difference. Not thread-safe.
 *
 * <p>Offsets are those of {@link #bytes}. A field reader that fails marks the line as {@link
 * #failed} instead of throwing, so that a file of bad lines costs no more than a good one.
 */
public final class Lines {
  /** A longer line is an error. */
  public static final int MAX_LENGTH = 16 << 20;

  private static final int UTF_16_MARK = 0xfeff;
  private static final int UTF_16_SWAPPED_MARK = 0xfffe;
  private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";

  private final Bytes bytes;
  private long nextLine;
  private long number;
  private long start;
  private long end;
  private long position;
  private boolean followsBlank;
  private boolean terminated;
  private boolean failed;

  public Lines(Bytes text) {
    int mark = text.size() < 2 ? 0 : text.u16(0);
    bytes = mark == UTF_16_MARK || mark == UTF_16_SWAPPED_MARK ? fromUtf16(text) : text;
  }

  /** Moves to the start of the next line that is not blank. False at the end of the text. */
  public boolean next() {
    followsBlank = false;
    failed = false;
    while (nextLine < bytes.size()) {
      frameLine();
      if (start < end) {
        return true;
      }
      followsBlank = true;
    }
    return false;
  }

  /** The text as UTF-8. */
  public Bytes bytes() {
    return bytes;
  }

  /** The line's number, from 1. */
  public long number() {
    return number;
  }

  /** Whether blank lines were skipped to reach this one. */
  public boolean followsBlank() {
    return followsBlank;
  }

  /** Whether the line has a line end. The last one may have been cut short if not. */
  public boolean terminated() {
    return terminated;
  }

  public long start() {
    return start;
  }

  /** The offset after the line's last character that is not space. */
  public long end() {
    return end;
  }

  public long position() {
    return position;
  }

  /** Moves within the line, and forgets a failure, so that another reading can be tried. */
  public void seek(long offset) {
    position = Math.clamp(offset, start, end);
    failed = false;
  }

  public boolean hasRemaining() {
    return position < end;
  }

  /** Whether a number was expected on this line and not found. */
  public boolean failed() {
    return failed;
  }

  /** The next byte, or -1 at the end of the line. */
  public int peek() {
    return position < end ? bytes.u8(position) : -1;
  }

  /** Skips spaces and tabs, and tells whether there were any. */
  public boolean skipSpace() {
    long from = position;
    while (isSpace(peek())) {
      position++;
    }
    return position > from;
  }

  /** Skips {@code expected}, whose characters stand for single bytes, if it comes next. */
  public boolean skip(String expected) {
    if (expected.length() > end - position) {
      return false;
    }
    for (int i = 0; i < expected.length(); i++) {
      if (bytes.u8(position + i) != expected.charAt(i)) {
        return false;
      }
    }
    position += expected.length();
    return true;
  }

  /** An unsigned hexadecimal number, after any space, with or without {@code 0x}. */
  public long hex() {
    skipSpace();
    if (!skip("0x")) {
      skip("0X");
    }
    return digits(16);
  }

  /** An unsigned decimal number, after any space. */
  public long decimal() {
    skipSpace();
    return digits(10);
  }

  /** The characters after any space and up to the next. Empty at the end of the line. */
  public String word() {
    skipSpace();
    long from = position;
    while (hasRemaining() && !isSpace(peek())) {
      position++;
    }
    return bytes.string(from, position - from);
  }

  /** What is left of the line, after any space. */
  public String rest() {
    skipSpace();
    long from = position;
    position = end;
    return bytes.string(from, end - from);
  }

  /** The whole line, with its indentation. */
  public String text() {
    return bytes.string(start, end - start);
  }

  /** What a message about this line starts with, such as {@code perf.txt: line 12}. */
  public String place() {
    return bytes.name() + ": line " + number;
  }

  /** The error for a line that starts at {@code offset} and reaches {@link #MAX_LENGTH}. */
  public static MalformedException tooLong(Bytes text, long offset) {
    return text.malformed(offset, "a line has no end within " + (MAX_LENGTH >> 20) + " MiB");
  }

  private long digits(int radix) {
    long from = position;
    long value = 0;
    for (int digit = Character.digit(peek(), radix); digit >= 0; ) {
      long shifted = value * radix;
      failed |= Math.unsignedMultiplyHigh(value, radix) != 0;
      value = shifted + digit;
      failed |= Long.compareUnsigned(value, shifted) < 0;
      position++;
      digit = Character.digit(peek(), radix);
    }
    failed |= position == from;
    return value;
  }

  private void frameLine() {
    position = nextLine;
    end = position;
    long limit = Math.min(bytes.size(), position + MAX_LENGTH);
    while (end < limit && !isLineEnd(bytes.u8(end))) {
      end++;
    }
    if (end - position == MAX_LENGTH) {
      throw tooLong(bytes, position);
    }
    terminated = end < bytes.size();
    boolean crlf = bytes.contains(end, 2) && bytes.u8(end) == '\r' && bytes.u8(end + 1) == '\n';
    nextLine = end + (crlf ? 2 : 1);
    number++;
    skip(UTF_8_MARK); // on any line, as files that were joined have one each
    start = position;
    while (end > start && isSpace(bytes.u8(end - 1))) {
      end--;
    }
  }

  private static boolean isLineEnd(int character) {
    return character == '\n' || character == '\r';
  }

  private static boolean isSpace(int character) {
    return character == ' ' || character == '\t';
  }

  private static Bytes fromUtf16(Bytes text) {
    try (Spool spool = new Spool(text.name());
        BufferedReader reader = new BufferedReader(new InputStreamReader(text.stream(), UTF_16))) {
      char[] chunk = new char[1 << 16];
      for (int count; (count = reader.read(chunk, 0, chunk.length - 1)) > 0; ) {
        if (Character.isHighSurrogate(chunk[count - 1])) {
          count += Math.max(0, reader.read(chunk, count, 1));
        }
        spool.write(ByteBuffer.wrap(new String(chunk, 0, count).getBytes(UTF_8)));
      }
      return spool.toBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
