package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.ThreadChoice;
import dev.footfall.internal.model.SampleTrait;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An input whose samples a {@link Pass} can read. */
public interface SampleSource<S extends SampleView> {
  String name();

  /** What its samples tell, and so can be selected by. Asked only if a filter needs any. */
  Set<SampleTrait> traits();

  /** As {@link ThreadChoice} takes them. */
  default Map<String, Set<String>> wholeThreadNames() {
    return Map.of();
  }

  /** Asked only if samples are selected by time. */
  Recording.Times times();

  /**
   * Hands each sample to one of several consumers, which is used by one thread and sees its samples
   * in the input's order. All consumers are made on the calling thread.
   *
   * @param weighed whether {@link SampleView#weightIn} will be called
   */
  void read(boolean weighed, Supplier<Consumer<S>> newConsumer);
}
