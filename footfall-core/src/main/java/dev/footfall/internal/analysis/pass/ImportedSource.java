package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The samples of an input that has its own names. One thread reads them all. */
public record ImportedSource(ImportedSamples input) implements SampleSource<ImportedSource.View> {
  /** A sample, or several equal ones. */
  public record View(ImportedSamples.Sample fields, List<ThreadLabel> threads)
      implements SampleView {
    @Override
    public long weightIn(BitSet events) {
      return events.get(fields.event()) ? fields.weight() : NO_WEIGHT;
    }

    @Override
    public long time() {
      return fields.time();
    }

    @Override
    public int cpu() {
      return fields.cpu();
    }

    @Override
    public ThreadLabel thread() {
      return threads.get(fields.thread());
    }
  }

  @Override
  public String name() {
    return input.name();
  }

  @Override
  public Set<SampleTrait> traits() {
    return input.traits();
  }

  @Override
  public Recording.Times times() {
    return new Recording.Times(input.firstTime(), input.lastTime());
  }

  @Override
  public void read(boolean weighed, Supplier<Consumer<View>> newConsumer) {
    Consumer<View> consumer = newConsumer.get();
    List<ThreadLabel> threads = input.threads();
    input.forEachSample(sample -> consumer.accept(new View(sample, threads)));
  }
}
