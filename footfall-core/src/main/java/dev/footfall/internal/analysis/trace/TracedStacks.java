package dev.footfall.internal.analysis.trace;

import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackDetail;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stacks of a recording's Intel PT trace, with every instruction as one sample. */
public record TracedStacks(
    RecordingReader reader, Recording recording, StackOptions options, StackDetail detail)
    implements StackSource {
  @Override
  public String name() {
    return recording.name();
  }

  @Override
  public List<String> events() {
    return List.of(TraceInput.EVENT);
  }

  @Override
  public @Nullable Metric metricOf(String event) {
    if (!TraceInput.isChosen(recording, options.samples().withEvent(event))) {
      return null;
    }
    if (options.weight() == SampleWeight.BYTES) {
      throw Runtimes.noAllocations(name(), TraceInput.EVENT);
    }
    return new Metric(TraceInput.EVENT, Metric.COUNT);
  }

  @Override
  public Supplier<StackCounts> count(String event) {
    TraceInput trace = TraceInput.of(recording, reader.options().threads());
    return () -> TraceStacks.count(trace, options.samples(), detail);
  }
}
