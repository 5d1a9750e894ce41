package dev.footfall.internal.model.trace;

import dev.footfall.internal.model.ThreadLabel;
import java.util.List;
import java.util.Map;

/**
 * What a processor trace holds.
 *
 * @param duration from the first timestamp to the last, in {@code timeUnit}
 * @param branches those that were taken, calls and returns included
 * @param gaps by cause, with every cause present
 * @param events by type, with only the types that occur
 * @param threads the busiest first
 */
public record TraceSummary(
    String name,
    long bytes,
    int streams,
    long duration,
    String timeUnit,
    long instructions,
    long branches,
    long calls,
    Map<String, Long> gaps,
    Map<String, Long> events,
    List<ThreadShare> threads) {
  /** How much one thread ran. */
  public record ThreadShare(ThreadLabel thread, long instructions) {}

  public long errors() {
    long errors = 0;
    for (long count : gaps.values()) {
      errors += count;
    }
    return errors;
  }
}
