package dev.footfall.internal.runtime.v8;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Where one process has code, and which of it is V8's builtins. */
final class CodeRanges {
  private static final int MOST_RANGES = 1 << 16;

  /** The ends of executable memory by its starts. What is unmapped stays. */
  private final TreeMap<Long, Long> executable = new TreeMap<>();

  /** Starts and ends in turn. V8 maps its builtins again, within a short call of its code. */
  private long[] builtins = {};

  private long[] copiedBuiltins = {};

  /** The engine's whole text, in the same way. */
  private long[] text = {};

  void addExecutable(long start, long end) {
    Map.Entry<Long, Long> below = executable.floorEntry(start);
    if (executable.size() < MOST_RANGES && (below == null || below.getValue() < end)) {
      Map<Long, Long> within = executable.subMap(start, end);
      long last = within.isEmpty() ? end : Math.max(end, executable.lowerEntry(end).getValue());
      within.clear();
      executable.put(start, last);
    }
  }

  /** A mapping of the engine's file. */
  void addText(long start, long end, long fileOffset, Engine engine) {
    text = with(text, start, end);
    long first = start + engine.builtinsStart - fileOffset;
    long last = start + engine.builtinsEnd - fileOffset;
    // Text that begins before them may go on in huge pages, which are no mapping of the file.
    builtins = with(builtins, Math.max(start, first), start < first ? last : Math.min(end, last));
  }

  /** Anonymous memory, to which V8 copies its builtins if it cannot map their file again. */
  void addCopiedBuiltins(long start, long end) {
    copiedBuiltins = with(copiedBuiltins, start, end);
  }

  boolean isExecutable(long address) {
    Map.Entry<Long, Long> below = executable.floorEntry(address);
    return below != null && address < below.getValue();
  }

  boolean isBuiltin(long address) {
    return covers(builtins, address, address + 1);
  }

  boolean isCopiedBuiltin(long address) {
    return covers(copiedBuiltins, address, address + 1);
  }

  boolean isText(long address) {
    return covers(text, address, address + 1);
  }

  private static long[] with(long[] ranges, long start, long end) {
    if (start >= end || ranges.length >= MOST_RANGES || covers(ranges, start, end)) {
      return ranges;
    }
    long[] more = Arrays.copyOf(ranges, ranges.length + 2);
    more[ranges.length] = start;
    more[ranges.length + 1] = end;
    return more;
  }

  private static boolean covers(long[] ranges, long start, long end) {
    for (int i = 0; i < ranges.length; i += 2) {
      if (start >= ranges[i] && end <= ranges[i + 1]) {
        return true;
      }
    }
    return false;
  }
}
