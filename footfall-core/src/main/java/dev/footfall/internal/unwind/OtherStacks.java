package dev.footfall.internal.unwind;

import static dev.footfall.internal.perfdata.StackCopy.PAGE_SIZE;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.linux.RemoteMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Pages of a running process, read after a sample's moment, and kept for one walk. */
public final class OtherStacks {
  private static final int MOST_PAGES = 512;

  private final RemoteMemory reader;
  private final LongObjectHashMap<ByteBuffer> pages = new LongObjectHashMap<>();

  OtherStacks(RemoteMemory reader) {
    this.reader = reader;
  }

  /** The word at an address, or {@link StackFrame#UNKNOWN}. */
  public long load(long address) {
    long start = address & -PAGE_SIZE;
    if (address <= 0 || address % Long.BYTES != 0) {
      return StackFrame.UNKNOWN;
    }
    ByteBuffer page = pages.get(start);
    if (page == null) {
      page = ByteBuffer.allocate(PAGE_SIZE).order(ByteOrder.nativeOrder());
      if (pages.size() == MOST_PAGES
          || reader.read(start, page.array(), 0, PAGE_SIZE) < PAGE_SIZE) {
        return StackFrame.UNKNOWN;
      }
      pages.put(start, page);
    }
    return page.getLong((int) (address - start));
  }

  /** Has every page read again. */
  public void forget() {
    if (!pages.isEmpty()) {
      pages.clear();
    }
  }
}
