package dev.footfall.internal.capture.stacks;

import static dev.footfall.internal.perfdata.StackCopy.PAGE_SIZE;
import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Parts of a thread's stack that were read from its process. */
final class StackPages {
  private static final int MOST_PAGES = 512;

  private final LongObjectHashMap<ByteBuffer> pages = new LongObjectHashMap<>();

  int count() {
    return pages.size();
  }

  /** The word at an address if its page has been read, and otherwise {@code UNKNOWN}. */
  long wordAt(long address) {
    ByteBuffer page = address % Long.BYTES == 0 ? pages.get(address & -PAGE_SIZE) : null;
    return page == null ? UNKNOWN : page.getLong((int) address & (PAGE_SIZE - 1));
  }

  /** As {@link #wordAt}, and reads the page first if need be. */
  long read(long address, Memories memories) {
    long start = address & -PAGE_SIZE;
    if (!pages.containsKey(start) && pages.size() < MOST_PAGES) {
      byte[] page = new byte[PAGE_SIZE];
      if (memories.read(start, page, 0, PAGE_SIZE) == PAGE_SIZE) {
        pages.put(start, ByteBuffer.wrap(page).order(ByteOrder.nativeOrder()));
      }
    }
    return wordAt(address);
  }
}
