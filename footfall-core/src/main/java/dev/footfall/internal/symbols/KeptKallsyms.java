package dev.footfall.internal.symbols;

import dev.footfall.internal.bytes.Bytes;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The copy of a kernel's symbol list that perf keeps under its build id. It may be from another
 * boot, and so names only the kernel proper. That comes first and is in order, so only the pages
 * that a search leads to are read: the kernel takes 40 ms just to write its own list. Thread-safe.
 */
final class KeptKallsyms {
  private static final int PAGE = 4096;

  /** The anchor comes after the per-CPU variables, of which there are some hundred. */
  private static final int PAGES_WITH_ANCHOR = 16;

  /** A symbol that reaches further is the last before a hole, which another boot may fill. */
  private static final long LARGEST_FUNCTION = 1 << 20;

  private static final long AFTER_KERNEL = -1;

  private final Bytes text;
  private final long bias;

  /** The address in each page's first line, or 0 until it is read. A race only reads it twice. */
  private final AtomicLongArray firstAddresses;

  private final AtomicReferenceArray<@Nullable Kallsyms> pages;

  private KeptKallsyms(Bytes text, long bias) {
    this.text = text;
    this.bias = bias;
    int count = (int) Math.ceilDiv(text.size(), PAGE);
    firstAddresses = new AtomicLongArray(count);
    pages = new AtomicReferenceArray<>(count);
  }

  /** Null if the text does not tell where the kernel was loaded. */
  static @Nullable KeptKallsyms of(Bytes text, RecordedKernel kernel) {
    for (int pages = 1; pages <= PAGES_WITH_ANCHOR; pages *= PAGES_WITH_ANCHOR) {
      long anchor =
          new Kallsyms(lines(text, 0, (long) pages * PAGE), kernel.anchor()).anchorAddress();
      if (anchor != 0) {
        return new KeptKallsyms(text, kernel.anchorAddress() - anchor);
      }
    }
    return null;
  }

  /** At a recorded address. Null if only a list from the recorded boot can tell. */
  @Nullable Symbol functionAt(long address) {
    Kallsyms.Entry entry = around(pageOf(address - bias)).functionAt(address - bias);
    return entry == null
            || entry.module() != null
            || Long.compareUnsigned(entry.symbol().size(), LARGEST_FUNCTION) > 0
        ? null
        : entry.symbol().movedBy(bias);
  }

  private int pageOf(long address) {
    int low = 0;
    for (int high = pages.length(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(firstAddress(middle), address) <= 0) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long firstAddress(int page) {
    if (firstAddresses.get(page) == 0) {
      Bytes line = lines(text, (long) page * PAGE, lineAfter(text, (long) page * PAGE) + 1);
      boolean isProper = line.size() > 0 && line.indexOf('[', 0, line.size()) < 0;
      firstAddresses.set(page, isProper ? new Kallsyms(line, "").lowestAddress() : AFTER_KERNEL);
    }
    return firstAddresses.get(page);
  }

  /** With some lines on each side, for the aliases of its first symbol and the end of its last. */
  private Kallsyms around(int page) {
    Kallsyms known = pages.get(page);
    if (known == null) {
      known =
          new Kallsyms(
              lines(text, (long) page * PAGE - PAGE / 4, (page + 1L) * PAGE + PAGE / 4), "");
      pages.set(page, known);
    }
    return known;
  }

  /** The lines that start in a range. */
  private static Bytes lines(Bytes text, long from, long to) {
    long start = lineAfter(text, from);
    return text.slice(start, lineAfter(text, to) - start);
  }

  /** The start of the first line at or after an offset, or the end of the text. */
  private static long lineAfter(Bytes text, long offset) {
    if (offset <= 0) {
      return 0;
    }
    long end = offset > text.size() ? -1 : text.indexOf('\n', offset - 1, text.size());
    return end < 0 ? text.size() : end + 1;
  }
}
