package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The samples and branch records of a recording, counted by their {@link Places}. */
final class Hits {
  /** Where a place was first seen, which tells what lay around it. */
  record Sighting(long position, int pid, long moment, long address) {}

  final Places places;

  /** Taken branches, by the places of source and target. */
  final PairCounts branches = new PairCounts();

  /** Straight runs between two branches, by the places of their first and last instruction. */
  final PairCounts runs = new PairCounts();

  // By place.
  private @Nullable Sighting[] sightings = new Sighting[0];
  private long[] samples = new long[0];
  private long[] weights = new long[0];

  private long totalWeight;

  Hits(Places places) {
    this.places = places;
  }

  boolean hasSeen(int place) {
    return place < sightings.length && sightings[place] != null;
  }

  /** A place must be seen before anything is counted for it. The earliest sighting is kept. */
  void see(int place, Sighting sighting) {
    if (place >= sightings.length) {
      sightings = Arrays.copyOf(sightings, 2 * place + 1);
      samples = Arrays.copyOf(samples, sightings.length);
      weights = Arrays.copyOf(weights, sightings.length);
    }
    Sighting known = sightings[place];
    if (known == null || sighting.position < known.position) {
      sightings[place] = sighting;
    }
  }

  void add(int place, long sampleCount, long weight) {
    samples[place] += sampleCount;
    weights[place] += weight;
    totalWeight += weight;
  }

  /** Adds another thread's share, which has the same places. */
  void addAll(Hits other) {
    for (int place = 0; place < other.sightings.length; place++) {
      if (other.hasSeen(place)) {
        see(place, other.sighting(place));
        add(place, other.samples[place], other.weights[place]);
      }
    }
    branches.addAll(other.branches);
    runs.addAll(other.runs);
  }

  Sighting sighting(int place) {
    return Objects.requireNonNull(sightings[place]);
  }

  long samples(int place) {
    return samples[place];
  }

  long weight(int place) {
    return weights[place];
  }

  long totalWeight() {
    return totalWeight;
  }

  /** In the order in which the input first has them, and by address within one sample. */
  int[] placesInOrder() {
    IntArrayList seen = new IntArrayList();
    LongArrayList keys = new LongArrayList();
    for (int place = 0; place < sightings.length; place++) {
      if (hasSeen(place)) {
        seen.add(place);
        keys.add(sighting(place).address ^ Long.MIN_VALUE);
      }
    }
    int[] byAddress = RangeIndex.ascending(keys);
    for (int i = 0; i < byAddress.length; i++) {
      byAddress[i] = seen.get(byAddress[i]);
      keys.set(i, sighting(byAddress[i]).position);
    }
    int[] ordered = RangeIndex.ascending(keys);
    for (int i = 0; i < ordered.length; i++) {
      ordered[i] = byAddress[ordered[i]];
    }
    return ordered;
  }
}
