package dev.footfall.internal.analysis.code;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts one thread's share of a recording's samples as {@link Hits}. */
final class HitCounter implements Collector<CurrentSample> {
  private final Hits hits;

  private final @Nullable CoarseCode coarse;

  private HitCounter(Recording recording, Places places, boolean tellsOfCoarseCode) {
    hits = new Hits(places);

    coarse = tellsOfCoarseCode ? new CoarseCode(recording) : null;
  }

  /** Asks a pass for the hits of some events. Get the result only once. */
  static Supplier<Hits> addTo(
      Pass<CurrentSample> pass,
      Places places,
      Recording recording,
      List<Event> events,
      boolean tellsOfCoarseCode) {

    Supplier<List<HitCounter>> counters =
        pass.add(
            RecordingSource.numbersOf(events),
            () -> new HitCounter(recording, places, tellsOfCoarseCode));
    return () -> sum(counters.get());
  }

  private static Hits sum(List<HitCounter> counters) {
    HitCounter first = counters.getFirst();
    for (HitCounter other : counters.subList(1, counters.size())) {
      first.hits.addAll(other.hits);
      if (first.coarse != null && other.coarse != null) {
        first.coarse.add(other.coarse);
      }
    }
    if (first.coarse != null) {
      first.coarse.report();
    }
    return first.hits;
  }

  @Override
  public void collect(CurrentSample recorded, long weight) {
    Sample sample = recorded.fields();
    hits.add(place(recorded, sample.cpuMode(), sample.ip()), 1, weight);
    if (coarse != null) {
      coarse.count(sample);
    }
    if (sample.branchCount() > 0) {
      countBranches(recorded);
    }
  }

  private void countBranches(CurrentSample recorded) {
    Sample sample = recorded.fields();
    // With only some kinds of branch recorded, the code between two records is no straight run.
    boolean gapless = (sample.event().attr().branchSampleType() & AttrBuilder.BRANCH_ANY) != 0;
    int laterSource = -1;
    for (int i = 0; i < sample.branchCount(); i++) {
      int source = place(recorded, sample.branchFrom(i));
      int target = place(recorded, sample.branchTo(i));
      hits.branches.add(source, target, 1);
      if (gapless && laterSource >= 0) {
        hits.runs.add(target, laterSource, 1);
      }
      laterSource = source;
    }
  }

  private int place(CurrentSample sample, long address) {
    return place(sample, address < 0 ? CpuMode.KERNEL : CpuMode.USER, address);
  }

  private int place(CurrentSample sample, CpuMode mode, long address) {
    int pid = sample.fields().pid();
    int place = sample.resolverFor(hits.places).resolve(pid, mode, sample.moment(), address);
    if (!hits.hasSeen(place)) {
      hits.see(place, new Hits.Sighting(sample.fields().position(), pid, sample.moment(), address));
    }
    return place;
  }
}
