package dev.footfall.internal.runtime.hotspot.watch;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the journal says is at each address of one JVM, and up to when that is proved.
 *
 * <pre>
 * time  ---[from ... old owner ... seenAt]--- nobody ---[from ... new owner ...
 * </pre>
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

    /** It stays in the map, so that whatever comes to its addresses cannot claim its past. */
    private boolean vacated;

    private Placed(T value, long start, long end, long from, long seenAt) {
      this.value = value;
      this.start = start;
      this.end = end;
      this.from = from;
      this.seenAt = seenAt;
    }
  }

  private final TreeMap<Long, Placed<T>> byStart = new TreeMap<>();
  private final long earliest;
  private final Consumer<Placed<T>> onVacated;

  /** {@code onVacated} hears once of each owner that holds no longer than its {@code seenAt}. */
  Placements(long earliest, Consumer<Placed<T>> onVacated) {
    this.earliest = earliest;
    this.onVacated = onVacated;
  }

  @Nullable Placed<T> at(long address) {
    Map.Entry<Long, Placed<T>> entry = byStart.floorEntry(address);
    Placed<T> placed = entry == null ? null : entry.getValue();
    return placed != null && address < placed.end && !placed.vacated ? placed : null;
  }

  /** The present owners. */
  Collection<Placed<T>> all() {
    return byStart.values().stream().filter(placed -> !placed.vacated).toList();
  }

  /**
   * Gives addresses a new owner, and vacates those in its way.
   *
   * @param provedFrom the time since which nothing else can have run there
   */
  Placed<T> place(T value, long start, long end, long provedFrom, long now) {
    long from = Math.max(earliest, provedFrom);
    for (Placed<T> old = below(end); old != null && old.end > start; old = below(old.start)) {
      from = Math.max(from, old.seenAt);
      vacate(old);
      byStart.remove(old.start);
      keepRemainder(old, old.start, start);
      keepRemainder(old, end, old.end);
    }
    Placed<T> placed = new Placed<>(value, start, end, from, Math.max(from, now));
    byStart.put(start, placed);
    return placed;
  }

  void vacate(Placed<T> placed) {
    if (!placed.vacated) {
      placed.vacated = true;
      onVacated.accept(placed);
    }
  }

  private void keepRemainder(Placed<T> old, long start, long end) {
    if (start < end) {
      Placed<T> remainder = new Placed<>(old.value, start, end, old.from, old.seenAt);
      remainder.vacated = true;
      byStart.put(start, remainder);
    }
  }

  private @Nullable Placed<T> below(long address) {
    Map.Entry<Long, Placed<T>> entry = byStart.lowerEntry(address);
    return entry == null ? null : entry.getValue();
  }
}
