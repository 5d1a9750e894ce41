package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.perfdata.Sample;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads branches that are plainly {@code 0xFROM/0xTO/FLAGS}, eight characters at a time. Nearly
 * every byte of a text goes through here. An address is taken to be as wide as the last one, and to
 * share all but its last eight digits with it, and both guesses are checked.
 */
final class PlainBranches {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_DIGITS = 16;

  /** How far past the start of a branch this may look before it has met a line end. */
  private static final int LOOKAHEAD = 64;

  /** This many digits fit into one word with the "/0x" before them. */
  private static final int LONGEST_ALIKE_HEAD = 5;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;
  private static final long ZEROS = ONES * '0';
  private static final long INVALID = -1;

  private int width;

  /** Where the last eight digits start, and what pads them to eight if there are fewer. */
  private int tailOffset;

  private int tailShift;
  private long tailPadding;

  /** The digits before the last eight: their place in a word, their text and their value. */
  private long headMask;

  private long headText;
  private long headValue = INVALID;

  /** Adds the branches from {@code at} on, and returns where the first other thing starts. */
  int read(byte[] text, int at, ScriptSample sample) {
    while (at < text.length - LOOKAHEAD) {
      at = readAlike(text, at, sample);
      if (at >= text.length - LOOKAHEAD) {
        break;
      }
      long from = address(text, at);
      int next = at + width + "0x/".length();
      long to = from == INVALID ? INVALID : address(text, next);
      if (to == INVALID) {
        break;
      }
      next += width + "0x".length();
      boolean mispredicted = text[next + 1] == 'M';
      long flags = (long) WORDS.get(text, next);
      if ((((flags - ONES * '!') | flags) & HIGH_BITS) == 0) {
        next += Long.BYTES; // all are visible characters
      }
      while (text[next] > ' ') {
        next++;
      }
      if (text[next] != ' ' && text[next] != '\n' && text[next] != '\r') {
        break;
      }
      while (text[next] == ' ') {
        next++;
      }
      sample.addBranch(from, to, mispredicted);
      at = next;
    }
    return at;
  }

  /**
   * Reads branches for as long as they look like the last address, and are followed by at least
   * eight characters of flags. It calls little, since a short run has only the quick compiler.
   */
  private int readAlike(byte[] text, int start, ScriptSample sample) {
    if (headValue == INVALID || tailOffset > LONGEST_ALIKE_HEAD) {
      return start;
    }
    long fromMask = headMask << 16 | 0xffff;
    long fromText = headText << 16 | 'x' << 8 | '0';
    int toOffset = width + "0x".length();
    int flagsOffset = 2 * width + "0x/0x".length();
    int fromTail = "0x".length() + tailOffset;
    int toTail = toOffset + "/0x".length() + tailOffset;
    long[] branches = sample.branches();
    int filled = sample.branchCount * Sample.BRANCH_WORDS;
    int at = start;
    while (at < text.length - LOOKAHEAD && filled < branches.length) {
      long flags = (long) WORDS.get(text, at + flagsOffset);
      long unlike =
          (((long) WORDS.get(text, at) & fromMask) ^ fromText)
              | (((long) WORDS.get(text, at + toOffset) & (fromMask << 8 | 0xff))
                  ^ (fromText << 8 | '/'))
              | ((flags & 0xff) ^ '/')
              | (((flags - ONES * '!') | flags) & HIGH_BITS);
      if (unlike != 0) {
        break;
      }
      long from = value(((long) WORDS.get(text, at + fromTail) << tailShift) | tailPadding);
      long to = value(((long) WORDS.get(text, at + toTail) << tailShift) | tailPadding);
      if ((from | to) == INVALID) {
        break;
      }
      int next = at + flagsOffset + Long.BYTES;
      byte after;
      while ((after = text[next]) > ' ') {
        next++;
      }
      if (after != ' ' && after != '\n') {
        break;
      }
      while (after == ' ') {
        after = text[++next];
      }
      branches[filled] = headValue | from;
      branches[filled + 1] = headValue | to;
      branches[filled + 2] = (flags & 0xff00) == 'M' << 8 ? Sample.MISPREDICTED : 0;
      filled += Sample.BRANCH_WORDS;
      at = next;
    }
    sample.branchCount = filled / Sample.BRANCH_WORDS;
    return at;
  }

  /** Reads {@code 0xDIGITS/}, and leaves the number of digits in {@link #width}. */
  private long address(byte[] text, int at) {
    if (text[at] != '0' || text[at + 1] != 'x') {
      return INVALID;
    }
    int start = at + 2;
    long head = (long) WORDS.get(text, start);
    boolean looksAlike = text[start + width] == '/' && (head & headMask) == headText;
    long address = looksAlike ? digitsAt(text, start) : INVALID;
    return address == INVALID && adapt(text, start, head) ? digitsAt(text, start) : address;
  }

  private long digitsAt(byte[] text, int start) {
    long tail = (long) WORDS.get(text, start + tailOffset);
    return headValue | value((tail << tailShift) | tailPadding);
  }

  private boolean adapt(byte[] text, int start, long head) {
    int digits = 0;
    while (digits <= MAX_DIGITS && text[start + digits] > '/') {
      digits++;
    }
    if (digits == 0 || digits > MAX_DIGITS || text[start + digits] != '/') {
      return false;
    }
    width = digits;
    tailOffset = Math.max(0, digits - Long.BYTES);
    tailShift = Byte.SIZE * Math.max(0, Long.BYTES - digits);
    tailPadding = ZEROS & ~(-1L << tailShift);
    headMask = tailOffset == 0 ? 0 : -1L >>> (Byte.SIZE * (Long.BYTES - tailOffset));
    headText = head & headMask;
    long leading = value(headText | (ZEROS & ~headMask));
    headValue = leading == INVALID ? INVALID : leading << (Byte.SIZE / 2 * tailOffset);
    return true;
  }

  /** The value of eight hexadecimal digits in lower case, of which the first is the lowest byte. */
  private static long value(long digits) {
    long nibbles = ((digits & ONES * 0x0f) + (digits >>> 6 & ONES) * 9) & ONES * 0x0f;
    long letters = (nibbles + ONES * 6) >>> 4 & ONES;
    if (nibbles + ZEROS + letters * ('a' - '9' - 1) != digits) {
      return INVALID; // the value is not spelled so
    }
    long pairs = (nibbles << 4 | nibbles >>> 8) & 0x00ff00ff00ff00ffL;
    long quads = (pairs << 8 | pairs >>> 16) & 0x0000ffff0000ffffL;
    return (quads << 16 | quads >>> 32) & 0xffffffffL;
  }
}
