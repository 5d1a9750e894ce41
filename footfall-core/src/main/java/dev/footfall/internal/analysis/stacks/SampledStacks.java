package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventWeights;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stacks of a recording's samples. */
public final class SampledStacks implements StackSource {
  private final Recording recording;
  private final int threads;

  public SampledStacks(Recording recording, int threads) {
    this.recording = recording;
    this.threads = EventWeights.usableThreads(recording.data(), threads);
  }

  @Override
  public String name() {
    return recording.name();
  }

  @Override
  public List<String> events() {
    List<String> names = new ArrayList<>();
    for (Event event : EventChoice.sampled(recording.data())) {
      if (!names.contains(event.name())) {
        names.add(event.name());
      }
    }
    return names;
  }

  @Override
  public @Nullable Counted count(String event, StackOptions options, TimeDetail detail) {
    List<Event> events = EventChoice.named(recording.data(), event);
    if (events.isEmpty()) {
      return null;
    }
    Places places = new Places();
    Allocations allocations =
        Runtimes.allocationsIn(recording.data(), events, places, recording.diagnostics());
    if (allocations == null && options.weight() == SampleWeight.BYTES && !events.isEmpty()) {
      throw Runtimes.noAllocations(recording.name(), events.getFirst().name());
    }
    Predicate<Sample> inTime = options.samples().timeTest(recording);
    List<StackCounter> counters =
        recording.forEachSample(
            threads,
            () ->
                new StackCounter(
                    recording,
                    events,
                    options,
                    inTime,
                    places,
                    new StackCounts(detail, recording.times()),
                    allocations));
    reportGaps(counters);
    List<StackCounts> shares = new ArrayList<>();
    counters.forEach(counter -> shares.add(counter.counts));
    boolean isTime = events.getFirst().isClock() && options.weight() == SampleWeight.PERIOD;
    String unit =
        options.weight() == SampleWeight.BYTES
            ? Metric.BYTES
            : isTime ? Metric.NANOSECONDS : Metric.COUNT;
    return new Counted(new Metric(EventChoice.titleOf(events), unit), places, shares);
  }

  private void reportGaps(List<StackCounter> counters) {
    long missingUserChains = 0;
    CutStacks cut = new CutStacks();
    CoarseCode coarse = new CoarseCode(recording);
    for (StackCounter counter : counters) {
      cut.add(counter.cut);
      coarse.add(counter.coarse);
      missingUserChains += counter.missingUserChains;
    }
    cut.report(name(), recording.diagnostics());
    coarse.report();
    if (missingUserChains > 0) {
      recording
          .diagnostics()
          .warn(
              name()
                  + ": the deferred user stack of "
                  + Text.count(missingUserChains, "sample")
                  + " never arrived, so only kernel frames are shown for them");
    }
  }
}
