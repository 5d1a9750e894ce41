package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the samples that are in {@link Doubt}, at a cost that does not grow with the dumps. */
public final class Doubts {
  private final List<Doubt> doubts = new ArrayList<>();
  private final Map<String, Integer> numberByDump = new HashMap<>();
  private final RangeIndex.Builder reusedInAny = new RangeIndex.Builder();
  private final Lazy<RangeIndex> reused = new Lazy<>(reusedInAny::build);

  Doubts() {}

  void add(FoundDump found, List<CodeEvent> events) {
    Doubt doubt = Doubt.of(found, events, reusedInAny);
    if (doubt != null && numberByDump.putIfAbsent(found.dump().name(), doubts.size()) == null) {
      doubts.add(doubt);
    }
  }

  /** A counter for one thread. Null if no sample can be in doubt. */
  public @Nullable Counter newCounter(CodeImage image) {
    return doubts.isEmpty() ? null : new Counter(image);
  }

  /** Warns of the samples that have a frame whose function time cannot decide. */
  public void report(List<Counter> counters, long allSamples, Diagnostics diagnostics) {
    for (int number = 0; number < doubts.size(); number++) {
      long samples = 0;
      for (Counter counter : counters) {
        samples += counter.samples[number];
      }
      FoundDump found = doubts.get(number).found();
      if (samples > 0) {
        diagnostics.warn(
            (found.dump().name() + ": " + Text.count(samples, "sample"))
                + (" (" + Text.percent(samples, allSamples))
                + ") in doubt, at addresses that several functions had: "
                + DumpTiming.whyUnsure(found.dump(), found.timing()));
      }
    }
  }

  /** One thread's counts, for each dump. */
  public final class Counter {
    private final CodeImage image;
    private final RangeIndex addresses = reused.get();
    private final long[] samples = new long[doubts.size()];

    /** The position of the sample that was counted last, so that its other frames add nothing. */
    private final long[] lastCounted = new long[doubts.size()];

    private Counter(CodeImage image) {
      this.image = image;
      Arrays.fill(lastCounted, -1);
    }

    /** Looks at one frame of a sample. */
    public void count(Sample sample, long moment, long address) {
      if (addresses.find(address) == RangeIndex.NONE) {
        return;
      }
      Mapping mapping = image.resolve(sample.pid(), moment, address).mapping();
      Integer number = mapping == null ? null : numberByDump.get(mapping.object().path());
      if (number != null
          && lastCounted[number] != sample.position()
          && doubts.get(number).covers(image, sample.pid(), moment, address)) {
        lastCounted[number] = sample.position();
        samples[number]++;
      }
    }
  }
}
