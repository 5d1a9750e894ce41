package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongLongHashMap;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;

/**
 * Finds a function by its bytecode when nothing in the frame leads to it any more, as happens when
 * the recorder falls behind. Functions are made in bulk, so it searches the pages of known ones.
 */
final class FunctionSearch {
  private static final int PAGE = 256 << 10;
  private static final int MOST_PAGES = 64;

  /** A search takes milliseconds, so those that do not pay get rarer. */
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Heap heap;

  /** The most recently seen is last. */
  private final SequencedSet<Long> pages = new LinkedHashSet<>();

  /** Functions and code by what leads to their bytecode, as of the last search. */
  private final LongLongHashMap found = new LongLongHashMap();

  private long mapOfFunctions = -1;
  private long mapOfCode = -1;
  private long round = -1;
  private long nextSearch = Long.MIN_VALUE;
  private long pause = SHORTEST_PAUSE_NANOS;

  FunctionSearch(Heap heap) {
    this.heap = heap;
  }

  void sawFunction(long shared, long map) {
    mapOfFunctions = map;
    sawPageOf(shared);
  }

  /** A function that has since got baseline code leads to its bytecode through that. */
  void sawCode(long object, long map) {
    mapOfCode = map;
    sawPageOf(object);
  }

  private void sawPageOf(long object) {
    pages.addLast(object & -PAGE);
    if (pages.size() > MOST_PAGES) {
      pages.removeFirst();
    }
  }

  /** A candidate, which the caller must check, or 0. */
  long ownerOf(long bytecode, FrameSlots frame) {
    if (!found.containsKey(bytecode) && frame.round != round && frame.time >= nextSearch) {
      search();
      pause =
          found.containsKey(bytecode)
              ? SHORTEST_PAUSE_NANOS
              : Math.min(2 * pause, LONGEST_PAUSE_NANOS);
      round = frame.round;
      nextSearch = frame.time + pause;
    }
    long holder = found.remove(bytecode);
    return found.getOrDefault(holder, holder);
  }

  private void search() {
    found.clear();
    byte[] page = new byte[PAGE];
    long[] words = new long[PAGE / Heap.WORD];
    int codeData = heap.layout.codeData / Heap.WORD;
    ByteBuffer content = Heap.fieldsOf(page);
    for (long start : pages) {
      int count = heap.read(start, page, PAGE) / Heap.WORD;
      content.asLongBuffer().get(words, 0, count);
      for (int i = 0; i + codeData < count; i++) {
        if (words[i] == mapOfFunctions || words[i] == mapOfCode) {
          long held = words[i + (words[i] == mapOfCode ? codeData : 1)];
          found.put(held, Heap.tagged(start + (long) i * Heap.WORD));
        }
      }
    }
  }
}
