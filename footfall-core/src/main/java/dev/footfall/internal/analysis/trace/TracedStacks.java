package dev.footfall.internal.analysis.trace;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stacks of a recording's Intel PT trace, with every instruction as one sample. */
public record TracedStacks(RecordingReader reader, Recording recording) implements StackSource {
  @Override
  public String name() {
    return recording.name();
  }

  @Override
  public List<String> events() {
    return List.of(TraceInput.EVENT);
  }

  @Override
  public @Nullable Counted count(String event, StackOptions options, TimeDetail times) {
    if (!TraceInput.isChosen(recording, options.samples().withEvent(event))) {
      return null;
    }
    if (options.weight() == SampleWeight.BYTES) {
      throw Runtimes.noAllocations(recording.name(), TraceInput.EVENT);
    }
    Places places = new Places();
    StackCounts counts =
        TraceStacks.count(
            TraceInput.of(recording, reader.options().threads()), options.samples(), places);
    return new Counted(new Metric(TraceInput.EVENT, Metric.COUNT), places, List.of(counts));
  }
}
