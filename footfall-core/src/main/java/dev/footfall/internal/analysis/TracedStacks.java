package dev.footfall.internal.analysis;

import dev.footfall.internal.model.Metric;
import dev.footfall.internal.model.TimeDetail;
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
    if (options.weight() == Weight.BYTES) {
      throw DartAllocations.absentFrom(recording, TraceInput.EVENT);
    }
    Places places = new Places();
    StackCounts counts =
        TraceStacks.count(
            TraceInput.of(recording, reader.options().threads()), options.samples(), places);
    return new Counted(new Metric(TraceInput.EVENT, Metric.COUNT), places, List.of(counts));
  }
}
