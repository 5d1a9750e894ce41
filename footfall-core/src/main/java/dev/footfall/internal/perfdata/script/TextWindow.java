package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.bytes.MalformedException;
import java.util.Arrays;
import java.util.List;

/**
 * A cursor over whole lines that were copied to the heap. Branch text comes by the gigabyte, and
 * this reads it in one pass, where {@code Lines} would frame each line first. The window always
 * ends in a line end, so no loop here checks a bound.
 */
final class TextWindow {
  private static final int INITIAL_SIZE = 1 << 16;

  private static final int MAX_HEX_DIGITS = 16;
  private static final int MAX_DECIMAL_DIGITS = 18;
  private static final byte[] DIGITS = digitValues();

  private final Bytes text;

  private byte[] buffer = new byte[INITIAL_SIZE + 1];
  private long origin;
  private long end;
  private int limit;
  int position;

  TextWindow(Bytes text) {
    this.text = text;
  }

  void open(long start, long newEnd) {
    origin = start;
    end = newEnd;
    limit = 0;
    position = 0;
  }

  /** Whether a line starts at the position. */
  boolean hasLine() {
    return position < limit || refill();
  }

  /** The position as an offset in the text. */
  long offset() {
    return origin + position;
  }

  /** Whether the position is where the text stops, without a line end. */
  boolean isAtCut() {
    return offset() >= text.size();
  }

  int peek() {
    return buffer[position];
  }

  int byteAt(int index) {
    return buffer[index];
  }

  boolean atLineEnd() {
    return isLineEnd(buffer[position]);
  }

  /** perf's comments start with a hash, and those in llvm-profgen's texts with two slashes. */
  boolean atComment() {
    return buffer[position] == '#' || (buffer[position] == '/' && buffer[position + 1] == '/');
  }

  boolean atWordEnd() {
    return isWordEnd(buffer[position]);
  }

  /** At a line's end: whether the next line starts with a tab. */
  boolean isBeforeTab() {
    long next = offset() + (buffer[position] == '\r' ? 2 : 1);
    return text.contains(next, 1) && text.u8(next) == '\t';
  }

  void skipSpace() {
    byte[] bytes = buffer;
    int at = position;
    while (bytes[at] == ' ' || bytes[at] == '\t') {
      at++;
    }
    position = at;
  }

  void skipWord() {
    byte[] bytes = buffer;
    int at = position;
    while (bytes[at] > ' ' || !isWordEnd(bytes[at])) {
      at++;
    }
    position = at;
  }

  void skipToLineEnd() {
    byte[] bytes = buffer;
    int at = position;
    while (bytes[at] > '\r' || !isLineEnd(bytes[at])) {
      at++;
    }
    position = at;
  }

  void nextLine() {
    skipToLineEnd();
    boolean crlf = buffer[position] == '\r' && position + 1 < limit && buffer[position + 1] == '\n';
    position += crlf ? 2 : 1;
  }

  boolean skip(char expected) {
    boolean found = buffer[position] == (byte) expected;
    position += found ? 1 : 0;
    return found;
  }

  boolean skip(String expected) {
    for (int i = 0; i < expected.length(); i++) {
      if (buffer[position + i] != (byte) expected.charAt(i)) {
        return false;
      }
    }
    position += expected.length();
    return true;
  }

  /** Moves past the next {@code expected} on this line, or else to the line's end. */
  boolean skipPast(String expected) {
    while (!atLineEnd()) {
      if (skip(expected)) {
        return true;
      }
      position++;
    }
    return false;
  }

  /** Reads digits. The position stays if there are none, or too many. */
  long hex() {
    byte[] bytes = buffer;
    int at = position;
    long value = 0;
    for (int digit; (digit = DIGITS[bytes[at] & 0xff]) >= 0; at++) {
      value = value << 4 | digit;
    }
    position = at - position > MAX_HEX_DIGITS ? position : at;
    return value;
  }

  /** As {@link #hex}. */
  long decimal() {
    int at = position;
    long value = 0;
    for (; buffer[at] >= '0' && buffer[at] <= '9'; at++) {
      value = value * 10 + (buffer[at] - '0');
    }
    position = at - position > MAX_DECIMAL_DIGITS ? position : at;
    return value;
  }

  /** Adds the branches that follow, for as long as they have the usual form. */
  void readBranches(PlainBranches plain, ScriptSample sample) {
    position = plain.read(buffer, position, sample);
    skipSpace();
  }

  /** At the end of a frame's line: has it learnt, and adds the known ones that follow. */
  void readFrames(BareFrames bare, int lineStart, List<ScriptFrame> chain) {
    bare.learn(buffer, lineStart, position, chain.getLast());
    position = bare.read(buffer, position, limit, chain);
  }

  /** What {@code cache} makes of a part of the window. */
  <T> T lookUp(TextCache<T> cache, int from, int to) {
    return cache.get(buffer, from, to);
  }

  String name() {
    return text.name();
  }

  MalformedException malformed(long offset, String problem) {
    return text.malformed(offset, problem);
  }

  private boolean refill() {
    origin += limit;
    position = 0;
    limit = 0;
    while (origin < end && limit == 0) {
      int size = (int) Math.min(buffer.length - 1, end - origin);
      text.copy(origin, buffer, 0, size);
      buffer[size] = '\n';
      limit = origin + size == end ? size : afterLastLine(size);
      if (limit == 0 && size >= Lines.MAX_LENGTH) {
        throw Lines.tooLong(text, origin);
      } else if (limit == 0) {
        buffer = new byte[2 * size + 1];
      }
    }
    return limit > 0;
  }

  /** The last byte is left out, as it may be the first half of a CRLF. */
  private int afterLastLine(int size) {
    int at = size - 1;
    while (at > 0 && buffer[at - 1] != '\n' && (buffer[at - 1] != '\r' || buffer[at] == '\n')) {
      at--;
    }
    return at;
  }

  private static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }

  private static boolean isWordEnd(byte character) {
    return character <= ' ' && (character == ' ' || character == '\t' || isLineEnd(character));
  }

  private static byte[] digitValues() {
    byte[] values = new byte[256];
    Arrays.fill(values, (byte) -1);
    for (int character = '0'; character <= 'f'; character++) {
      values[character] = (byte) Character.digit(character, 16);
    }
    return values;
  }
}
