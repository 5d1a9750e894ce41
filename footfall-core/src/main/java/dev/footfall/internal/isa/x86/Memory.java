package dev.footfall.internal.isa.x86;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Private copies of pages, made on first use. Stores change only the copies. */
final class Memory {
  static final int PAGE_WORDS = PageSource.PAGE_SIZE / Long.BYTES;
  static final long OFFSET_MASK = PageSource.PAGE_SIZE - 1;

  /** Bounds how long a thread is held for one huge {@code rep movsb}. */
  private static final int MAX_PAGES = 512;

  private static final int RECENT_PAGES = 64;
  private static final long NOWHERE = -1;

  /** One copy. A bit of {@code unknown} is set for each unknown bit of {@code words}. */
  static final class Page {
    final long[] words = new long[PAGE_WORDS];
    final long[] unknown = new long[PAGE_WORDS];
    long address = NOWHERE;
    boolean hasUnknown;

    /** Set by every store and every fresh copy, for the code cache to clear. */
    boolean changed;
  }

  private final LongObjectHashMap<Page> byAddress = new LongObjectHashMap<>();
  private final List<Page> pool = new ArrayList<>();
  private final Page[] recent = new Page[RECENT_PAGES];
  private PageSource source = (_, _) -> false;
  private boolean loadedUnknown;

  /** Forgets every copy. */
  void reset(PageSource newSource) {
    source = newSource;
    for (Page page : copies()) {
      page.address = NOWHERE;
    }
    byAddress.clear();
  }

  List<Page> copies() {
    return pool.subList(0, byAddress.size());
  }

  long load(long address, int size) {
    int skipped = (int) address & (Long.BYTES - 1);
    int here = Long.BYTES - skipped;
    if (size > here) {
      long low = load(address, here);
      boolean lowUnknown = loadedUnknown;
      long high = load(address + here, size - here);
      loadedUnknown |= lowUnknown;
      return low | high << (here * Byte.SIZE);
    }
    Page page = page(address);
    int word = wordIndex(address);
    int shift = skipped * Byte.SIZE;
    loadedUnknown = page.hasUnknown && (page.unknown[word] >>> shift & Bits.mask(size)) != 0;
    return page.words[word] >>> shift & Bits.mask(size);
  }

  /** Whether any byte of the latest load was unknown. */
  boolean loadedUnknown() {
    return loadedUnknown;
  }

  void store(long address, int size, long value, boolean unknown) {
    int skipped = (int) address & (Long.BYTES - 1);
    int here = Long.BYTES - skipped;
    if (size > here) {
      store(address, here, value, unknown);
      store(address + here, size - here, value >>> (here * Byte.SIZE), unknown);
      return;
    }
    Page page = page(address);
    int word = wordIndex(address);
    int shift = skipped * Byte.SIZE;
    long field = Bits.mask(size) << shift;
    page.words[word] = (page.words[word] & ~field) | (value << shift & field);
    page.changed = true;
    if (unknown || page.hasUnknown) {
      page.hasUnknown = true;
      page.unknown[word] = (page.unknown[word] & ~field) | (unknown ? field : 0);
    }
  }

  Page page(long address) {
    long start = address & ~OFFSET_MASK;
    int slot = (int) (start / PageSource.PAGE_SIZE) & (RECENT_PAGES - 1);
    Page page = recent[slot];
    if (page == null || page.address != start) {
      page = findOrCopy(start);
      recent[slot] = page;
    }
    return page;
  }

  private Page findOrCopy(long start) {
    Page page = byAddress.get(start);
    if (page != null) {
      return page;
    }
    if (byAddress.size() == MAX_PAGES) {
      throw new Halt(BurstEnd.TOO_MUCH_MEMORY);
    }
    if (byAddress.size() == pool.size()) {
      pool.add(new Page());
    }
    page = pool.get(byAddress.size());
    if (!source.copyPage(start, page.words)) {
      throw new Halt(BurstEnd.FAULT);
    }
    if (page.hasUnknown) {
      Arrays.fill(page.unknown, 0);
      page.hasUnknown = false;
    }
    page.address = start;
    page.changed = true;
    byAddress.put(start, page);
    return page;
  }

  private static int wordIndex(long address) {
    return (int) (address & OFFSET_MASK) / Long.BYTES;
  }
}
