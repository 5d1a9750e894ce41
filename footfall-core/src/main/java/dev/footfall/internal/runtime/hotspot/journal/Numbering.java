package dev.footfall.internal.runtime.hotspot.journal;

import java.util.Map;

/**
 * The numbers under which a file has defined things of one kind. It remembers a bounded number of
 * them; one that it has forgotten is defined again.
 */
final class Numbering<T> {
  static final int UNDEFINED = -1;

  private static final int MOST_REMEMBERED = 10_000;

  private final Map<T, Integer> numbers;
  private int next;

  /** {@code numbers} is empty, and decides what counts as the same. */
  Numbering(Map<T, Integer> numbers) {
    this.numbers = numbers;
  }

  int of(T thing) {
    return numbers.getOrDefault(thing, UNDEFINED);
  }

  int define(T thing) {
    if (numbers.size() >= MOST_REMEMBERED) {
      numbers.clear();
    }
    numbers.put(thing, next);
    return next++;
  }

  void restart() {
    numbers.clear();
    next = 0;
  }
}
