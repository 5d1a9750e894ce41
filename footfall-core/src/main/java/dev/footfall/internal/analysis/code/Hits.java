package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import com.carrotsearch.hppc.cursors.IntObjectCursor;
import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.EventWeights;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.PairCounts;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The samples and branch records of a recording, counted by their {@link Places}. */
final class Hits {

  /** Where a place was first seen, which tells what lay around it. */
  record Sighting(long position, int pid, long moment, long address) {}

  final IntLongHashMap samples = new IntLongHashMap();
  final IntLongHashMap weights = new IntLongHashMap();
  final IntObjectHashMap<Sighting> sightings = new IntObjectHashMap<>();

  /** Taken branches, by the places of source and target. */
  final PairCounts branches = new PairCounts();

  /** Straight runs between two branches, by the places of their first and last instruction. */
  final PairCounts runs = new PairCounts();

  static Hits count(
      Recording recording, List<Event> events, SampleFilter filter, Places places, int threads) {
    Predicate<Sample> inTime = filter.timeTest(recording);
    Predicate<Sample> wanted =
        filter.equals(SampleFilter.ALL)
            ? inTime
            : inTime.and(sample -> filter.accepts(recording.threadOf(sample)));
    Hits all = new Hits();
    CoarseCode coarse = new CoarseCode(recording);
    for (Counter counter :
        recording.forEachSample(
            EventWeights.usableThreads(recording.data(), threads),
            () -> new Counter(recording, events, wanted, places))) {
      all.add(counter.hits);
      coarse.add(counter.coarse);
    }
    coarse.report();
    return all;
  }

  long totalWeight() {
    long total = 0;
    for (IntLongCursor place : weights) {
      total += place.value;
    }
    return total;
  }

  private void add(Hits other) {
    for (IntLongCursor entry : other.samples) {
      samples.addTo(entry.key, entry.value);
      weights.addTo(entry.key, other.weights.get(entry.key));
    }
    branches.addAll(other.branches);
    runs.addAll(other.runs);
    for (IntObjectCursor<Sighting> entry : other.sightings) {
      Sighting known = sightings.get(entry.key);
      if (known == null || entry.value.position < known.position) {
        sightings.put(entry.key, entry.value);
      }
    }
  }

  /** One thread's share. */
  private static final class Counter implements Consumer<Sample> {
    final Hits hits = new Hits();
    final CoarseCode coarse;
    private final Recording recording;
    private final Predicate<Sample> wanted;
    private final EventWeights weights;
    private final PlaceResolver resolver;

    Counter(Recording recording, List<Event> events, Predicate<Sample> wanted, Places places) {
      this.recording = recording;
      this.wanted = wanted;
      coarse = new CoarseCode(recording);
      weights = new EventWeights(events);
      resolver = new PlaceResolver(recording.image(), places);
    }

    @Override
    public void accept(Sample sample) {
      long weight = weights.of(sample);
      if (weight == EventWeights.NOT_CHOSEN || !wanted.test(sample)) {
        return;
      }
      int place = place(sample, sample.cpuMode(), sample.ip());
      coarse.count(sample);
      hits.samples.addTo(place, 1);
      hits.weights.addTo(place, weight);
      // With only some kinds of branch recorded, the code between two records is no straight run.
      boolean gapless = (sample.event().attr().branchSampleType() & AttrBuilder.BRANCH_ANY) != 0;
      int laterSource = -1;
      for (int i = 0; i < sample.branchCount(); i++) {
        int source = place(sample, sample.branchFrom(i));
        int target = place(sample, sample.branchTo(i));
        hits.branches.add(source, target, 1);
        if (gapless && laterSource >= 0) {
          hits.runs.add(target, laterSource, 1);
        }
        laterSource = source;
      }
    }

    private int place(Sample sample, long address) {
      return place(sample, address < 0 ? CpuMode.KERNEL : CpuMode.USER, address);
    }

    private int place(Sample sample, CpuMode mode, long address) {
      long moment = recording.data().momentOf(sample);
      int place = resolver.resolve(sample.pid(), mode, moment, address);
      if (!hits.sightings.containsKey(place)) {
        hits.sightings.put(place, new Sighting(sample.position(), sample.pid(), moment, address));
      }
      return place;
    }
  }
}
