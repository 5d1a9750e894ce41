package dev.footfall.internal.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Values in the unsigned order of their addresses. They lie in sorted pages, so a look-up misses
 * the CPU's cache a few times, where one in a {@code TreeMap} does twice on each of twenty levels.
 * Not thread-safe.
 */
public final class AddressMap<V> {
  private static final int PAGE_SIZE = 128;

  private static final class Page {
    long[] addresses;
    @Nullable Object[] values;
    int size;

    Page(int capacity) {
      addresses = new long[capacity];
      values = new Object[capacity];
    }

    int floor(long address) {
      return RangeIndex.floor(addresses, 0, size, address);
    }

    void copyTo(int from, Page target, int to, int count) {
      System.arraycopy(addresses, from, target.addresses, to, count);
      System.arraycopy(values, from, target.values, to, count);
    }
  }

  /** Only the first may be empty. */
  private Page[] pages = {new Page(0)};

  /** The least address that belongs on each page. */
  private long[] bounds = {0};

  private int pageCount = 1;

  public @Nullable V get(long address) {
    Page page = pages[pageOf(address)];
    int index = page.floor(address);
    return index >= 0 && page.addresses[index] == address ? valueAt(page, index) : null;
  }

  /** The value at an address, or else the nearest below it. */
  public @Nullable V atOrBelow(long address) {
    int number = pageOf(address);
    int index = pages[number].floor(address);
    if (index < 0 && number > 0) {
      index = pages[--number].size - 1;
    }
    return index < 0 ? null : valueAt(pages[number], index);
  }

  /** The nearest value above an address. */
  public @Nullable V above(long address) {
    int number = pageOf(address);
    int index = pages[number].floor(address) + 1;
    if (index < pages[number].size) {
      return valueAt(pages[number], index);
    }
    return number + 1 < pageCount ? valueAt(pages[number + 1], 0) : null;
  }

  public void put(long address, V value) {
    int number = pageOf(address);
    Page page = pages[number];
    int index = page.floor(address);
    if (index >= 0 && page.addresses[index] == address) {
      page.values[index] = value;
    } else if (page.size == PAGE_SIZE) {
      split(number);
      put(address, value);
    } else {
      insert(page, index + 1, address, value);
    }
  }

  public void remove(long address) {
    int number = pageOf(address);
    int index = pages[number].floor(address);
    if (index >= 0 && pages[number].addresses[index] == address) {
      removeAt(number, index);
    }
  }

  /** Returns whether any was removed. */
  public boolean removeIf(Predicate<V> unwanted) {
    boolean any = false;
    for (int number = pageCount - 1; number >= 0; number--) {
      Page page = pages[number];
      for (int index = page.size - 1; index >= 0; index--) {
        if (unwanted.test(valueAt(page, index))) {
          removeAt(number, index);
          any = true;
        }
      }
    }
    return any;
  }

  /** In ascending order. */
  public void forEach(Consumer<V> action) {
    for (int number = 0; number < pageCount; number++) {
      for (int index = 0; index < pages[number].size; index++) {
        action.accept(valueAt(pages[number], index));
      }
    }
  }

  /** A copy, in ascending order. */
  public List<V> values() {
    List<V> values = new ArrayList<>();
    forEach(values::add);
    return values;
  }

  private int pageOf(long address) {
    return RangeIndex.floor(bounds, 0, pageCount, address);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // below its size, a page has only what was put
  private V valueAt(Page page, int index) {
    return (V) page.values[index];
  }

  private static void insert(Page page, int index, long address, Object value) {
    if (page.size == page.addresses.length) {
      int capacity = Math.max(2, 2 * page.size);
      page.addresses = Arrays.copyOf(page.addresses, capacity);
      page.values = Arrays.copyOf(page.values, capacity);
    }
    page.copyTo(index, page, index + 1, page.size++ - index);
    page.addresses[index] = address;
    page.values[index] = value;
  }

  private void split(int number) {
    Page lower = pages[number];
    Page upper = new Page(PAGE_SIZE);
    lower.size = upper.size = PAGE_SIZE / 2;
    lower.copyTo(lower.size, upper, 0, upper.size);
    Arrays.fill(lower.values, lower.size, PAGE_SIZE, null);
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
      bounds = Arrays.copyOf(bounds, 2 * pageCount);
    }
    movePages(number + 1, number + 2);
    pages[number + 1] = upper;
    bounds[number + 1] = upper.addresses[0];
  }

  private void removeAt(int number, int index) {
    Page page = pages[number];
    page.copyTo(index + 1, page, index, --page.size - index);
    page.values[page.size] = null;
    if (page.size == 0 && number > 0) {
      movePages(number + 1, number);
    }
  }

  /** Moves a page and all after it. */
  private void movePages(int from, int to) {
    System.arraycopy(pages, from, pages, to, pageCount - from);
    System.arraycopy(bounds, from, bounds, to, pageCount - from);
    pageCount += to - from;
  }
}
