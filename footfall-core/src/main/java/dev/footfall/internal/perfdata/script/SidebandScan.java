package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import java.util.ArrayList;
import java.util.List;

/** Finds the {@code PERF_RECORD_} lines of a text without framing the lines between them. */
final class SidebandScan {
  private static final String MARK = ScriptSyntax.RECORD;

  private static final int MARK_UNDERSCORE = MARK.indexOf('_');
  private static final int WORDS_AT_A_TIME = 1 << 13;
  private static final int MAX_LINE_LENGTH = 1 << 13;
  private static final long ONES = 0x0101010101010101L;
  private static final long UNDERSCORES = ONES * '_';
  private static final long LOW_BITS = ONES * 0x7f;

  final List<Sideband> events = new ArrayList<>();
  final BadLines bad = new BadLines();
  boolean sawDumpedSample;

  private final Bytes text;
  private final long[] words = new long[WORDS_AT_A_TIME];

  /** The end of the last line that was read. A mark before it is part of a name. */
  private long readUntil;

  SidebandScan(Bytes text) {
    this.text = text;
  }

  /** Looks eight bytes at a time for an underscore, which branch stacks do not have. */
  void scan(long start, long end) {
    readUntil = 0;
    for (long at = start; end - at >= Long.BYTES; ) {
      int count = (int) Math.min(words.length, (end - at) / Long.BYTES);
      text.copy(at, words, 0, count);
      for (int i = nextUnderscore(0, count); i < count; i = nextUnderscore(i + 1, count)) {
        for (int b = 0; b < Long.BYTES; b++) {
          if ((byte) (words[i] >>> (Byte.SIZE * b)) == '_') {
            inspect(at + (long) Long.BYTES * i + b - MARK_UNDERSCORE);
          }
        }
      }
      at += (long) Long.BYTES * count;
    }
  }

  /** The next word that may hold one. */
  private int nextUnderscore(int from, int count) {
    long[] all = words;
    int i = from;
    for (; i < count - 3; i += 4) {
      // Every character of ASCII but the underscore carries into the byte's highest bit.
      long others =
          (((all[i] ^ UNDERSCORES) & LOW_BITS) + LOW_BITS)
              & (((all[i + 1] ^ UNDERSCORES) & LOW_BITS) + LOW_BITS)
              & (((all[i + 2] ^ UNDERSCORES) & LOW_BITS) + LOW_BITS)
              & (((all[i + 3] ^ UNDERSCORES) & LOW_BITS) + LOW_BITS);
      if ((others | LOW_BITS) != -1) {
        break;
      }
    }
    while (i < count && ((((all[i] ^ UNDERSCORES) & LOW_BITS) + LOW_BITS) | LOW_BITS) == -1) {
      i++;
    }
    return i;
  }

  private void inspect(long offset) {
    if (offset < readUntil || !has(offset, MARK)) {
      return;
    }
    long kind = offset + MARK.length();
    if (has(kind, "SAMPLE(")) {
      sawDumpedSample = true;
      return;
    }
    Lines line = new Lines(text.slice(offset, Math.min(MAX_LINE_LENGTH, text.size() - offset)));
    line.next();
    readUntil = offset + line.end();
    line.skip(MARK);
    Sideband event = Sideband.read(line, offset);
    if (event != null) {
      events.add(event);
    } else if (line.failed()) {
      bad.add(offset);
    }
  }

  private boolean has(long offset, String expected) {
    for (int i = 0; i < expected.length(); i++) {
      if (!text.contains(offset + i, 1) || text.u8(offset + i) != expected.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
