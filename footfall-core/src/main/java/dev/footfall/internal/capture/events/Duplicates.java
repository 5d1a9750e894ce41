package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;

/**
 * A thread that starts while its parent is being attached to inherits the counters of some CPUs,
 * and nothing tells which. It gets a whole set of its own, and where it then has two, the samples
 * of the second are dropped.
 */
final class Duplicates {
  /** The place of a counter that no thread can have twice. */
  static final long NOWHERE = -1;

  private final LongHashSet places = new LongHashSet();
  private boolean hasSharedPlace;

  /** For each thread, the counter that first sampled it in each place. */
  private final IntObjectHashMap<LongLongHashMap> chosen = new IntObjectHashMap<>();

  /** A number that the counters share which count the same on one CPU. */
  static long placeOf(int kindOfCounter, int cpu) {
    return (long) kindOfCounter << Integer.SIZE | cpu;
  }

  void addCounterIn(long place) {
    hasSharedPlace |= place != NOWHERE && !places.add(place);
  }

  /** Whether another counter than that with this id samples the thread there. */
  boolean includes(int tid, long place, long id) {
    if (!hasSharedPlace || place == NOWHERE) {
      return false;
    }
    LongLongHashMap counters = chosen.get(tid);
    if (counters == null) {
      counters = new LongLongHashMap();
      chosen.put(tid, counters);
    }
    counters.putIfAbsent(place, id);
    return counters.get(place) != id;
  }

  void forget(int tid) {
    chosen.remove(tid);
  }
}
