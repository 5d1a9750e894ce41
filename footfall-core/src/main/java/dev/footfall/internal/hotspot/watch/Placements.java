package dev.footfall.internal.hotspot.watch;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the journal says is at each address of one JVM, and when that was last found true.
 *
 * <p>Nobody says when the JVM frees something. If an address turns out to have a new owner, the new
 * one gets the samples from the round that found it, but none from before the old one was last
 * seen.
 */
final class Placements<T> {
  /** Something at {@code [start, end)}. */
  static final class Placed<T> {
    final T value;
    final long start;
    final long end;

    /** The time from which the journal has it. */
    final long from;

    long seenAt;

    private Placed(T value, long start, long end, long from, long seenAt) {
      this.value = value;
      this.start = start;
      this.end = end;
      this.from = from;
      this.seenAt = seenAt;
    }
  }

  /** The time of the oldest sample that is being looked at, and the present. */
  record Round(long firstSample, long now) {}

  private final TreeMap<Long, Placed<T>> byStart = new TreeMap<>();
  private final long earliest;

  Placements(long earliest) {
    this.earliest = earliest;
  }

  @Nullable Placed<T> at(long address) {
    Map.Entry<Long, Placed<T>> entry = byStart.floorEntry(address);
    return entry != null && address < entry.getValue().end ? entry.getValue() : null;
  }

  Placed<T> place(T value, long start, long end, Round round) {
    long from = earliest;
    for (Placed<T> old = below(end); old != null && old.end > start; old = below(old.start)) {
      from = Math.max(from, Math.max(old.seenAt, round.firstSample()));
      byStart.remove(old.start);
      keepRemainder(old, old.start, start);
      keepRemainder(old, end, old.end);
    }
    Placed<T> placed = new Placed<>(value, start, end, from, round.now());
    byStart.put(start, placed);
    return placed;
  }

  /** Whatever comes to the rest of the old place must not claim its past either. */
  private void keepRemainder(Placed<T> old, long start, long end) {
    if (start < end) {
      byStart.put(start, new Placed<>(old.value, start, end, old.from, old.seenAt));
    }
  }

  private @Nullable Placed<T> below(long address) {
    Map.Entry<Long, Placed<T>> entry = byStart.lowerEntry(address);
    return entry == null ? null : entry.getValue();
  }
}
