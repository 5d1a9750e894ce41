package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.ThreadPools;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** One name that is longer than the kernel's shows that none was cut. */
  @Override
  public Map<String, Set<String>> wholeThreadNames() {
    Map<String, Set<String>> names = new HashMap<>();
    input.threads().forEach(thread -> names.put(thread.name(), Set.of()));
    boolean areWhole =
        names.keySet().stream().anyMatch(name -> name.length() > ThreadPools.KERNEL_NAME_SIZE);
    return areWhole ? names : Map.of();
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
