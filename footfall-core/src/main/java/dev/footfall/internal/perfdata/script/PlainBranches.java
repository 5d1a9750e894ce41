package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.perfdata.Sample;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads branches that are plainly {@code 0xFROM/0xTO/FLAGS}. Nearly every byte of a text goes
 * through here. A program has few branches, so each one's text is parsed once, as far as its first
 * flag, and then known by its bytes. The other flags, such as the cycles, differ every time.
 */
final class PlainBranches {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_DIGITS = 16;

  /** How far past the start of a branch this may look before it has met a line end. */
  private static final int LOOKAHEAD = 64;

  private static final int SLOT_BITS = 16;
  private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;
  private static final int MAX_ENTRIES = 1 << (SLOT_BITS - 1);

  // An entry starts with five words of text. They overlap where the text is shorter.
  private static final int TEXT_WORDS = 5;
  private static final int LENGTH = 5;
  private static final int FROM = 6;
  private static final int TO = 7;
  private static final int STRIDE = 8;

  /** A 1 in each of the six bytes that the shortest usual flags take, {@code /-/-/0}. */
  private static final long SIX_ONES = 0x010101010101L;

  /** By hash, the number of an entry, from 1. */
  private final char[] slots = new char[1 << SLOT_BITS];

  private long[] entries = new long[STRIDE << Byte.SIZE];
  private int size;

  /** Of the last branch up to its first flag. The next is taken to be as long. */
  private int length;

  /** The free slot at which the last search ended, or -1 if it did not fail. */
  private int missedSlot;

  /** Adds the branches from {@code start} on, and returns where the first other thing starts. */
  int read(byte[] text, int start, ScriptSample sample) {
    int at = start;
    while (at < text.length - LOOKAHEAD) {
      int actual = lengthAt(text, at);
      if (actual < 0) {
        break;
      }
      length = actual;
      sample.makeRoomForBranch();
      int next = readKnown(text, at, sample);
      if (next == at && (missedSlot < 0 || !learn(text, at))) {
        break;
      }
      at = next;
    }
    return at;
  }

  /** It calls nothing, since a short run has only the quick compiler, which inlines little. */
  private int readKnown(byte[] text, int start, ScriptSample sample) {
    long[] known = entries;
    char[] numbers = slots;
    long[] branches = sample.branches();
    int filled = sample.branchCount * Sample.BRANCH_WORDS;
    int last = length - Long.BYTES;
    int second = Math.min(last, Long.BYTES);
    int third = Math.min(last, 2 * Long.BYTES);
    int fourth = Math.min(last, 3 * Long.BYTES);
    int at = start;
    missedSlot = -1;
    branches:
    while (at < text.length - LOOKAHEAD && filled < branches.length) {
      long a = (long) WORDS.get(text, at);
      long b = (long) WORDS.get(text, at + second);
      long c = (long) WORDS.get(text, at + third);
      long d = (long) WORDS.get(text, at + fourth);
      long e = (long) WORDS.get(text, at + last);
      long hash =
          ((a + d + (b ^ b >>> 31)) * 0xc2b2ae3d27d4eb4fL + c + (e ^ e >>> 29))
              * 0x9e3779b97f4a7c15L;
      int entry;
      for (int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS)); ; slot = (slot + 1) & SLOT_MASK) {
        entry = STRIDE * (numbers[slot] - 1);
        if (entry < 0) {
          missedSlot = slot;
          break branches;
        }
        if (((known[entry + LENGTH] ^ length)
                | (known[entry] ^ a)
                | (known[entry + 1] ^ b)
                | (known[entry + 2] ^ c)
                | (known[entry + 3] ^ d)
                | (known[entry + 4] ^ e))
            == 0) {
          break;
        }
      }
      int next = at + length;
      long flags = (long) WORDS.get(text, next);
      if ((((flags - SIX_ONES * '!') | flags) & SIX_ONES << 7) == 0) {
        next += 6; // all are visible characters
      }
      byte after;
      while ((after = text[next]) > ' ') {
        next++;
      }
      if (after != ' ' && after != '\n' && after != '\r') {
        break;
      }
      while (after == ' ') {
        after = text[++next];
      }
      branches[filled] = known[entry + FROM];
      branches[filled + 1] = known[entry + TO];
      branches[filled + 2] = e >>> (Long.SIZE - Byte.SIZE) == 'M' ? Sample.MISPREDICTED : 0;
      filled += Sample.BRANCH_WORDS;
      at = next;
    }
    sample.branchCount = filled / Sample.BRANCH_WORDS;
    return at;
  }

  /** Files the branch that was not found. False if its addresses are not plain. */
  private boolean learn(byte[] text, int at) {
    int middle = endOfAddress(text, at);
    long from = value(text, at + "0x".length(), middle);
    long to = value(text, middle + "/0x".length(), at + length - "/P".length());
    if (from == -1 || to == -1) {
      return false;
    }
    if (size == MAX_ENTRIES) {
      Arrays.fill(slots, (char) 0);
      size = 0;
      return true; // the next search finds another slot
    }
    int entry = STRIDE * size;
    entries = entry < entries.length ? entries : Arrays.copyOf(entries, 2 * entry);
    for (int word = 0; word < TEXT_WORDS; word++) {
      entries[entry + word] =
          (long) WORDS.get(text, at + Math.min(length - Long.BYTES, word * Long.BYTES));
    }
    entries[entry + LENGTH] = length;
    entries[entry + FROM] = from;
    entries[entry + TO] = to;
    slots[missedSlot] = (char) ++size;
    return true;
  }

  /** The length of {@code 0xFROM/0xTO/P}, or -1. The digits are not checked. */
  private static int lengthAt(byte[] text, int at) {
    int middle = endOfAddress(text, at);
    int end = middle < 0 ? -1 : endOfAddress(text, middle + 1);
    return end < 0 || text[end + 1] <= ' ' ? -1 : end + "/P".length() - at;
  }

  /** Where the slash after {@code 0xDIGITS} is, or -1. */
  private static int endOfAddress(byte[] text, int at) {
    if (text[at] != '0' || text[at + 1] != 'x') {
      return -1;
    }
    int first = at + "0x".length();
    int end = first;
    while (end < first + MAX_DIGITS && text[end] > '/') {
      end++;
    }
    return end > first && text[end] == '/' ? end : -1;
  }

  /** Of hexadecimal digits in lower case, or else -1. */
  private static long value(byte[] text, int from, int to) {
    long value = 0;
    for (int at = from; at < to; at++) {
      int digit = text[at];
      if (digit < '0' || digit > 'f' || (digit > '9' && digit < 'a')) {
        return -1;
      }
      value = value << 4 | (digit > '9' ? digit - 'a' + 10 : digit - '0');
    }
    return value;
  }
}
