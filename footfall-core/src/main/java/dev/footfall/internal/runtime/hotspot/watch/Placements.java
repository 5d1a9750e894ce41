package dev.footfall.internal.runtime.hotspot.watch;

import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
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

    private boolean owns(long address) {
      return !vacated && address >= start && address < end;
    }
  }

  private static final int CACHE_BITS = 13;
  private static final int NEIGHBOUR_BITS = 6;
  private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;

  private final TreeMap<Long, Placed<T>> byStart = new TreeMap<>();

  /** By the hash of an address, since every frame of every sample asks. */
  @SuppressWarnings("unchecked")
  private final @Nullable Placed<T>[] lastFound = (Placed<T>[]) new Placed<?>[1 << CACHE_BITS];

  private final Consumer<Placed<T>> onVacated;
  private long earliest;

  /** {@code onVacated} hears once of each owner that holds no longer than its {@code seenAt}. */
  Placements(long earliest, Consumer<Placed<T>> onVacated) {
    this.earliest = earliest;
    this.onVacated = onVacated;
  }

  @Nullable Placed<T> at(long address) {
    int slot =
        (int) (((address >>> NEIGHBOUR_BITS) * HASH_MULTIPLIER) >>> (Long.SIZE - CACHE_BITS));
    Placed<T> placed = lastFound[slot];
    if (placed != null && placed.owns(address)) {
      return placed;
    }
    placed = below(address + 1);
    if (placed == null || !placed.owns(address)) {
      return null;
    }
    lastFound[slot] = placed;
    return placed;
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

  /** Vacates and drops what was last seen before a time. No later owner can claim its past. */
  void forgetBefore(long time, Predicate<T> spared) {
    for (Iterator<Placed<T>> all = byStart.values().iterator(); all.hasNext(); ) {
      Placed<T> placed = all.next();
      if (placed.seenAt < time && (placed.vacated || !spared.test(placed.value))) {
        earliest = Math.max(earliest, placed.seenAt);
        vacate(placed);
        all.remove();
      }
    }
    Arrays.fill(lastFound, null);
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
