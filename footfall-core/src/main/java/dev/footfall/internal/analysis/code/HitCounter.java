package dev.footfall.internal.analysis.code;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts one thread's share of a recording's samples as {@link Hits}. */
final class HitCounter implements Collector<CurrentSample> {
  /** More than a runtime has frames of its own between an allocation and the probe on it. */
  private static final int MOST_CALLERS = 16;

  private final Hits hits;
  private final boolean joinsStacks;

  private final @Nullable CoarseCode coarse;

  private HitCounter(Recording recording, Places places, boolean joinsStacks) {
    hits = new Hits(places);

    this.joinsStacks = joinsStacks;
    coarse = joinsStacks ? null : new CoarseCode(recording); // else told with the stacks
  }

  /** Asks a pass for the hits of some events. Get the result only once. */
  static Supplier<Hits> addTo(
      Pass<CurrentSample> pass,
      Places places,
      Recording recording,
      List<Event> events,
      boolean joinsStacks) {

    Supplier<List<HitCounter>> counters =
        pass.add(
            RecordingSource.numbersOf(events),
            () -> new HitCounter(recording, places, joinsStacks));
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
    if (joinsStacks && (sample.event().isWall() || sample.event().unit().equals(Metric.BYTES))) {
      seeCallers(recorded);
    }
    if (sample.branchCount() > 0) {
      countBranches(recorded);
    }
  }

  /** The stack of a wait or an allocation ends at a call, and not at the sample's own address. */
  private void seeCallers(CurrentSample recorded) {
    CallStack stack = recorded.stack();
    for (int level = 0; level < Math.min(stack.depth(), MOST_CALLERS); level++) {
      place(recorded, stack.mode(level), stack.address(level));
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
