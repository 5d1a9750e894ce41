package dev.footfall.internal.analysis.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.TimeRange;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PassTest {
  private record Taken(int event, long time, int cpu, ThreadLabel thread) implements SampleView {
    @Override
    public long weightIn(BitSet events) {
      return events.get(event) ? 10 + event : NO_WEIGHT;
    }
  }

  /** Deals 240 samples, one of each combination of their fields, to two consumers. */
  private static final class Source implements SampleSource<Taken> {
    Set<SampleTrait> traits = EnumSet.allOf(SampleTrait.class);
    int readings;

    @Override
    public String name() {
      return "input";
    }

    @Override
    public Set<SampleTrait> traits() {
      return traits;
    }

    @Override
    public Recording.Times times() {
      return new Recording.Times(1, 5);
    }

    @Override
    public void read(boolean weighed, Supplier<Consumer<Taken>> newConsumer) {
      readings++;
      List<Consumer<Taken>> consumers = List.of(newConsumer.get(), newConsumer.get());
      for (int i = 0; i < 240; i++) {
        ThreadLabel thread = new ThreadLabel(i / 30 % 2, i / 60 % 2, "t" + i / 120);
        consumers.get(i % 7 % 2).accept(new Taken(i % 2, 1 + i / 2 % 5, i / 10 % 3, thread));
      }
    }
  }

  private static final class Sum implements Collector<Taken> {
    long weight;
    long leftOut;

    @Override
    public void collect(Taken sample, long sampleWeight) {
      weight += sampleWeight;
    }

    @Override
    public void leftOut(Taken sample) {
      leftOut++;
    }
  }

  private final Source source = new Source();

  @Test
  void feedsEveryCollectorItsEventsFromOneReading() {
    Pass<Taken> pass = new Pass<>(source, SampleFilter.ALL);
    Supplier<List<Sum>> first = pass.add(BitSet.valueOf(new long[] {1}), Sum::new);
    Supplier<List<Sum>> second = pass.add(BitSet.valueOf(new long[] {2}), Sum::new);
    Supplier<List<Sum>> all = pass.add(null, Sum::new);

    assertThat(List.of(weightOf(first), weightOf(second), weightOf(all)))
        .containsExactly(1200L, 1320L, 240L);
    assertThat(source.readings).isOne();
    assertThatIllegalStateException().isThrownBy(() -> pass.add(null, Sum::new));
  }

  @Test
  void appliesEveryFilterAndTellsOfWhatItLeavesOut() {
    SampleFilter filter =
        new SampleFilter(
            null,
            Set.of(1),
            Set.of(0),
            Set.of("t1"),
            List.of(new TimeRange(2, 3, false)),
            Set.of(2),
            Set.of(),
            Set.of());
    Supplier<List<Sum>> sums = new Pass<>(source, filter).add(null, Sum::new);

    assertThat(weightOf(sums)).as("two events at two times").isEqualTo(4);
    assertThat(sums.get().stream().mapToLong(sum -> sum.leftOut).sum()).isEqualTo(236);
  }

  @Test
  void refusesAFilterWhoseFieldTheInputLacks() {
    source.traits = EnumSet.complementOf(EnumSet.of(SampleTrait.CPU));
    Pass<Taken> pass =
        new Pass<>(
            source,
            new SampleFilter(
                null, Set.of(), Set.of(), Set.of(), List.of(), Set.of(1), Set.of(), Set.of()));

    assertThatThrownBy(() -> pass.add(null, Sum::new))
        .isInstanceOf(FootfallException.class)
        .hasMessageContainingAll("input", "--cpu");
  }

  private static long weightOf(Supplier<List<Sum>> sums) {
    return sums.get().stream().mapToLong(sum -> sum.weight).sum();
  }
}
