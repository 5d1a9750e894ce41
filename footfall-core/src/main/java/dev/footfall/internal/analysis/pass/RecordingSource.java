package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.jit.Doubts;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ThreadNames;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.model.Glob;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.perfdata.Chunk;
import dev.footfall.internal.perfdata.Damage;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The samples of a recording. Reading them also reports those that are malformed, and those whose
 * generated code is in doubt. Both are counted over the whole recording, whatever the filters.
 */
public final class RecordingSource implements SampleSource<CurrentSample> {
  private final Recording recording;
  private final PerfData data;
  private final int threads;
  private final @Nullable Consumer<PerfRecord> otherRecords;

  private RecordingSource(
      Recording recording, int threads, @Nullable Consumer<PerfRecord> otherRecords) {
    this.recording = recording;
    this.data = recording.data();
    this.threads = threads;
    this.otherRecords = otherRecords;
  }

  /** A pass in which up to {@code threads} threads share the samples. */
  public static Pass<CurrentSample> pass(Recording recording, SampleFilter filter, int threads) {
    warnOfCutNames(recording, filter);
    return new Pass<>(new RecordingSource(recording, threads, null), filter);
  }

  /** A pass on one thread in order of time, with the records that are no samples in between. */
  public static Pass<CurrentSample> passInTimeOrder(
      Recording recording, SampleFilter filter, Consumer<PerfRecord> otherRecords) {
    warnOfCutNames(recording, filter);
    return new Pass<>(new RecordingSource(recording, 1, otherRecords), filter);
  }

  private static void warnOfCutNames(Recording recording, SampleFilter filter) {
    ThreadNames names = recording.threadNames();
    for (String asked : filter.commands()) {
      boolean isOfOne = !Glob.isGlob(asked) && !names.wholeNames().containsKey(asked);
      int count = isOfOne ? names.countCutFrom(asked) : 0;
      if (count > 1 && filter.tids().isEmpty()) {
        recording
            .diagnostics()
            .warn(
                (recording.name() + ": --comm " + asked + " selects " + count + " threads, as only")
                    + " 15 bytes of their names were recorded; choose one with --tid");
      }
    }
  }

  /** Events as {@link Pass#add} takes them. */
  public static BitSet numbersOf(List<Event> events) {
    BitSet numbers = new BitSet();
    for (Event event : events) {
      numbers.set(event.index());
    }
    return numbers;
  }

  @Override
  public String name() {
    return recording.name();
  }

  @Override
  public Set<SampleTrait> traits() {
    Set<SampleTrait> traits = EnumSet.noneOf(SampleTrait.class);
    if (times().last() != 0) {
      traits.add(SampleTrait.TIME);
    }
    for (Event event : data.events()) {
      if (event.attr().samples(SampleField.TID)) {
        traits.addAll(List.of(SampleTrait.PROCESS, SampleTrait.THREAD, SampleTrait.THREAD_NAME));
      }
      if (event.attr().samples(SampleField.CPU)) {
        traits.add(SampleTrait.CPU);
      }
      if (event.attr().samples(SampleField.CGROUP)) {
        traits.addAll(List.of(SampleTrait.CGROUP, SampleTrait.CONTAINER));
      }
    }
    return traits;
  }

  @Override
  public Map<String, Set<String>> wholeThreadNames() {
    return recording.threadNames().wholeNames();
  }

  @Override
  public Recording.Times times() {
    return recording.times();
  }

  @Override
  public void read(boolean weighed, Supplier<Consumer<CurrentSample>> newConsumer) {
    boolean readsGroups = weighed && GroupReadings.areIn(data);
    Supplier<Share> newShare = () -> new Share(newConsumer.get(), readsGroups);
    List<Share> shares =
        otherRecords == null
            ? readChunks(readsGroups ? 1 : threads, newShare)
            : readInTimeOrder(newShare.get(), otherRecords);
    List<Doubts.Counter> counters = new ArrayList<>();
    for (Share share : shares) {
      if (share.doubts != null) {
        counters.add(share.doubts);
      }
    }
    recording.doubts().report(counters, data.census().samples(), recording.diagnostics());
  }

  private List<Share> readChunks(int usableThreads, Supplier<Share> newShare) {
    List<Chunk> chunks = data.chunks();
    Damage damage = new Damage();
    try (Stage stage =
        recording.diagnostics().begin("reading the samples of " + name(), chunks.size())) {
      List<Share> shares =
          Parallel.accumulate(
              usableThreads,
              chunks.size(),
              newShare,
              (share, chunk) -> {
                data.forEachSample(chunks.get(chunk), damage, share);
                stage.advance(1);
              });
      damage.report(recording.diagnostics());
      return shares;
    }
  }

  private List<Share> readInTimeOrder(Share share, Consumer<PerfRecord> others) {
    try (Stage stage =
        recording.diagnostics().begin("listing " + name(), data.census().samples())) {
      data.forEachInTimeOrder(record -> {
        if (record.type() == RecordType.SAMPLE) {
          share.accept(record);
          stage.advance(1);
        } else {
          others.accept(record);
        }
      });
    }
    return List.of(share);
  }

  /** What one thread reads. */
  private final class Share implements Consumer<PerfRecord> {
    private final Consumer<CurrentSample> consumer;
    private final CurrentSample sample;
    private final Doubts.@Nullable Counter doubts =
        recording.doubts().newCounter(recording.image());

    Share(Consumer<CurrentSample> consumer, boolean readsGroups) {
      this.consumer = consumer;
      sample = new CurrentSample(recording, readsGroups ? new GroupReadings() : null);
    }

    @Override
    public void accept(PerfRecord record) {
      sample.read(record);
      consumer.accept(sample);
      if (doubts != null) {
        CallStack stack = sample.stack();
        for (int level = 0; level < stack.depth(); level++) {
          doubts.count(sample.fields(), sample.moment(), stack.address(level));
        }
      }
    }
  }
}
