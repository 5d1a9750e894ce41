package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventIndex;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stacks of a recording's samples. */
public final class SampledStacks implements StackSource {
  private final Recording recording;
  private final Pass<CurrentSample> pass;
  private final EventIndex index;
  private final Places places;
  private final SampleWeight weight;
  private final StackDetail detail;
  private final @Nullable Function<String, CutStacks> sharedCuts;

  /**
   * Others may add collectors to the recording's {@code pass} too, and share its {@code places}.
   *
   * @param sharedCuts gives for an event where to add its incomplete stacks, or null to tell of
   *     them
   */
  public SampledStacks(
      Recording recording,
      Pass<CurrentSample> pass,
      Places places,
      SampleWeight weight,
      StackDetail detail,
      @Nullable Function<String, CutStacks> sharedCuts) {
    this.sharedCuts = sharedCuts;
    this.recording = recording;
    this.pass = pass;
    this.places = places;
    this.weight = weight;
    this.detail = detail;
    index = EventIndex.of(recording.data());
  }

  @Override
  public String name() {
    return recording.name();
  }

  @Override
  public List<String> events() {
    return List.copyOf(
        new LinkedHashSet<>(EventChoice.names(EventChoice.sampled(recording.data()))));
  }

  public List<Event> named(String event) {
    return index.pick(event, recording.data().events());
  }

  @Override
  public @Nullable Metric metricOf(String event) {
    List<Event> events = named(event);
    return events.isEmpty() ? null : new Metric(EventChoice.titleOf(events), unitOf(events));
  }

  private String unitOf(List<Event> events) {
    return switch (weight) {
      case PERIOD -> events.getFirst().unit();
      case SAMPLES -> Metric.COUNT;
      case BYTES -> Metric.BYTES;
    };
  }

  @Override
  public Supplier<StackCounts> count(String event) {
    List<Event> events = named(event);

    Allocations allocations =
        Runtimes.allocationsIn(recording.data(), events, places, recording.diagnostics());
    String unit = unitOf(events);
    if (unit.equals(Metric.BYTES)
        && !unit.equals(events.getFirst().unit())
        && allocations == null) {
      throw Runtimes.noAllocations(name(), events.getFirst().name());
    }
    Supplier<List<StackCounter>> counters =
        pass.add(
            RecordingSource.numbersOf(events),
            () ->
                new StackCounter(
                    recording,
                    weight,
                    new StackCounts(unit, places, detail, recording.times()),
                    allocations));
    return () -> sum(EventChoice.titleOf(events), counters.get());
  }

  /** Also tells of the stacks that are incomplete or imprecise. */
  private StackCounts sum(String event, List<StackCounter> counters) {
    StackCounter first = counters.getFirst();
    StackCounts counts = first.counts;
    long missingUserChains = first.missingUserChains;
    for (StackCounter counter : counters.subList(1, counters.size())) {
      counts = counts.plus(counter.counts);
      first.cut.add(counter.cut);
      first.coarse.add(counter.coarse);
      missingUserChains += counter.missingUserChains;
    }
    if (sharedCuts == null) {
      first.cut.report(name(), recording.diagnostics());
    } else {
      sharedCuts.apply(event).add(first.cut);
    }
    first.coarse.report();
    if (missingUserChains > 0) {
      recording
          .diagnostics()
          .warn(
              name()
                  + ": the deferred user stack of "
                  + Text.count(missingUserChains, "sample")
                  + " never arrived, so only kernel frames are shown for them");
    }
    return counts;
  }
}
