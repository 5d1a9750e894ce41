package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;

/**
 * Finds the records of a perf jitdump among what else runtimes leave there: the header of a second
 * engine, a record torn by another writer, or the buffer that a forked child flushes once more,
 * which starts with the tail of one record and then repeats whole ones.
 */
final class PerfRecordFinder {
  private static final int TIME_OFFSET = 8;
  private static final int CODE_SIZE_OFFSET = 40;
  private static final int NAME_OFFSET = 56;
  private static final int MOST_PADDING = 16;
  private static final int LONGEST_HEADER = 4096;

  /** A year in nanoseconds, and months in cycles. */
  private static final long LONGEST_PAUSE = 1L << 55;

  /** How far back, in records, a repeated buffer is looked for. */
  private static final int REPEAT_WINDOW = 4096;

  private final Bytes bytes;

  /** The offsets and times of the latest records, as rings. */
  private final long[] offsets = new long[REPEAT_WINDOW];

  private final long[] times = new long[REPEAT_WINDOW];
  private long found;
  private long lastTime;
  private long latestTime;
  private boolean mayRepeat;
  private long firstStray;
  private long strayBytes;

  PerfRecordFinder(Bytes bytes) {
    this.bytes = bytes;
  }

  /** The first record from {@code from} on; else the end, or the start of a cut-off record. */
  long next(long from) {
    long at = from;
    while (at < bytes.size()) {
      if (isHeader(at)) {
        mayRepeat = true;
        lastTime = 0;
        at += bytes.u32(at + DumpReader.HEADER_SIZE_OFFSET);
        continue;
      }
      boolean isRecord = followsOn(at);
      long end = isRecord ? at + sizeAt(at) : bytes.size();
      // A record that another one starts in was torn.
      long resumed = isRecord && isSoundFrom(end) ? end : search(at + 1, end);
      if (isRecord && resumed == end) {
        if (!(mayRepeat && repeatsRecord(at))) {
          return accept(at);
        }
      } else if (!repeatsTail(at, resumed)) {
        if (resumed == bytes.size() && !fits(at)) {
          return at;
        }
        firstStray = strayBytes == 0 ? at : firstStray;
        strayBytes += resumed - at;
      }
      mayRepeat = true;
      at = resumed;
    }
    return at;
  }

  void report(Diagnostics diagnostics) {
    if (strayBytes > 0) {
      String problem =
          ("no whole record starts here; skipped " + Text.count(strayBytes, "stray byte"))
              + " in all, and read the records around them";
      diagnostics.damage(String.valueOf(bytes.malformed(firstStray, problem).getMessage()));
    }
  }

  private long accept(long at) {
    long time = timeAt(at);
    int slot = (int) (found++ % REPEAT_WINDOW);
    offsets[slot] = at;
    times[slot] = time;
    lastTime = time == 0 ? lastTime : time;
    latestTime = Math.max(latestTime, time);
    return at;
  }

  /** Where a record is due, little evidence is enough. Some writers date only their loads. */
  private boolean followsOn(long at) {
    if (!fits(at)) {
      return false;
    }
    return lastTime == 0
        || isTimely(at)
        || isExactLoad(at)
        || (timeAt(at) == 0 && hasKnownId(at) && isSoundFrom(at + sizeAt(at)));
  }

  private boolean isSoundFrom(long at) {
    return at == bytes.size() || isHeader(at) || (fits(at) && hasKnownId(at) && isTimely(at));
  }

  /** The first place before {@code end} that can hardly be anything but a record or a header. */
  private long search(long from, long end) {
    for (long at = from; at < end; at++) {
      if (isHeader(at)) {
        return at;
      }
      if (fits(at) && hasKnownId(at) && timeAt(at) != 0 && isTimely(at)) {
        boolean isLoad = bytes.i32(at) == PerfLayout.LOAD;
        if (isLoad ? isExactLoad(at) : isSoundFrom(at + sizeAt(at))) {
          return at;
        }
      }
    }
    return end;
  }

  private boolean isHeader(long at) {
    if (!bytes.contains(at, PerfLayout.HEADER_SIZE) || bytes.i32(at) != PerfLayout.MAGIC) {
      return false;
    }
    long size = bytes.u32(at + DumpReader.HEADER_SIZE_OFFSET);
    return bytes.u32(at + DumpReader.VERSION_OFFSET) <= PerfDumpReader.NEWEST_VERSION
        && size >= PerfLayout.HEADER_SIZE
        && size <= LONGEST_HEADER
        && bytes.contains(at, size);
  }

  private boolean fits(long at) {
    return bytes.contains(at, DumpReader.RECORD_HEADER_SIZE)
        && sizeAt(at) >= DumpReader.RECORD_HEADER_SIZE
        && bytes.contains(at, sizeAt(at));
  }

  private boolean hasKnownId(long at) {
    return bytes.u32(at) <= PerfLayout.UNWIND;
  }

  /** Times may run backwards a little. */
  private boolean isTimely(long at) {
    long time = timeAt(at);
    return lastTime == 0 || (time >= lastTime / 2 && time - lastTime < LONGEST_PAUSE);
  }

  /** Whether its name and its code fill it. */
  private boolean isExactLoad(long at) {
    if (bytes.i32(at) != PerfLayout.LOAD || sizeAt(at) <= NAME_OFFSET) {
      return false;
    }
    long codeSize = bytes.u64(at + CODE_SIZE_OFFSET);
    if (codeSize < 0 || codeSize >= sizeAt(at) - NAME_OFFSET) {
      return false;
    }
    long latestCode = at + sizeAt(at) - codeSize;
    long nameEnd = bytes.indexOf(0, at + NAME_OFFSET, latestCode);
    return nameEnd > at + NAME_OFFSET && latestCode - nameEnd <= MOST_PADDING;
  }

  private boolean repeatsRecord(long at) {
    long time = timeAt(at);
    if (time == 0 || time > latestTime) {
      return false;
    }
    for (int i = (int) Math.min(found, REPEAT_WINDOW) - 1; i >= 0; i--) {
      if (times[i] == time && bytes.isSameAt(offsets[i], at, sizeAt(at))) {
        return true;
      }
    }
    return false;
  }

  /** If so, nothing was lost. A few bytes at the end are more likely a record's start. */
  private boolean repeatsTail(long at, long end) {
    long length = end - at;
    if (end == bytes.size() && length < DumpReader.RECORD_HEADER_SIZE) {
      return false;
    }
    for (int i = (int) Math.min(found, REPEAT_WINDOW) - 1; i >= 0; i--) {
      long size = sizeAt(offsets[i]);
      if (length < size && bytes.isSameAt(offsets[i] + size - length, at, length)) {
        return true;
      }
    }
    return false;
  }

  private long sizeAt(long at) {
    return bytes.u32(at + DumpReader.RECORD_SIZE_OFFSET);
  }

  private long timeAt(long at) {
    return bytes.u64(at + TIME_OFFSET);
  }
}
