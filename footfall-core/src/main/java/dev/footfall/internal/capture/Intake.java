package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Watcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes each record to the file and to the observers, and counts it. */
final class Intake implements ObjLongConsumer<Bytes> {
  long samples;
  long lost;
  long throttles;

  private final DeclaredEvent firstEvent;
  private final RecordingFile file;
  private final LiveRecords records;

  /** Reads records as the kernel wrote them, which for an unwound sample is not as it is stored. */
  private final LiveRecords raw;

  private final boolean[] isUnwound;
  private final @Nullable LiveUnwinder unwinder;
  private @Nullable WallObserver wall;
  private final List<RecordObserver> observers;
  private final List<RecordObserver> wantingSamples = new ArrayList<>();
  private final ByteSink additions = new ByteSink();

  Intake(List<DeclaredEvent> events, RecordingFile file, List<RecordObserver> observers) {
    this.firstEvent = events.getFirst();
    this.file = file;
    this.records = new LiveRecords(events);
    this.observers = new ArrayList<>(observers);
    List<DeclaredEvent> asked = new ArrayList<>();
    isUnwound = new boolean[events.size()];
    boolean unwinds = false;
    boolean comeUnwound = !observers.isEmpty() && observers.getFirst() instanceof EmulatedBranches;
    for (DeclaredEvent event : events) {
      isUnwound[asked.size()] = event.attr().toAttr().isUnwound() && !comeUnwound;
      unwinds |= isUnwound[asked.size()];
      asked.add(new DeclaredEvent(event.name(), event.attr().forKernel(), event.ids()));
    }
    raw = unwinds ? new LiveRecords(asked) : records;
    unwinder = unwinds ? unwinderAmong(observers) : null;
    if (unwinder != null && observers.getFirst() instanceof WallObserver first) {
      wall = first;
      first.connect(events, file, unwinder);
    }
  }

  private static LiveUnwinder unwinderAmong(List<RecordObserver> observers) {
    List<Watcher> watchers = new ArrayList<>();
    for (RecordObserver observer : observers) {
      if (observer instanceof RuntimeObserver runtime) {
        watchers.add(runtime.watcher);
      }
    }
    LiveUnwinder unwinder = new LiveUnwinder(watchers);
    for (RecordObserver observer : observers) {
      if (observer instanceof FileObserver collector) {
        collector.files().onTextNote(unwinder::noted);
      }
    }
    return unwinder;
  }

  /** Makes up records that take the same way as the kernel's. */
  RecordEncoder encoder() {
    return new RecordEncoder(firstEvent, made -> accept(Bytes.of("record", made.toArray()), 0));
  }

  private void askWhoWantsSamples() {
    wantingSamples.clear();
    for (RecordObserver observer : observers) {
      if (observer.wantsSamples()) {
        wantingSamples.add(observer);
      }
    }
  }

  boolean recordsWall() {
    return wall != null;
  }

  /** The longest round that all observers allow. */
  long longestRoundNanos() {
    long longest = unwinder == null ? Long.MAX_VALUE : unwinder.longestRoundNanos();
    for (RecordObserver observer : observers) {
      longest = Math.min(longest, observer.longestRoundNanos());
    }
    return longest;
  }

  @Override
  public void accept(Bytes bytes, long offset) {
    if (bytes.i32(offset) == RecordType.SAMPLE) {
      acceptSample(raw.moveTo(bytes, offset));
      return;
    }
    if (wall != null && bytes.i32(offset) == RecordType.SWITCH) {
      wall.switched(bytes, offset);
      return;
    }
    PerfRecord record = records.moveTo(bytes, offset);
    if (record.type() == RecordType.MMAP2 && (record.misc() & MmapRecord.MISC_DATA) != 0) {
      keepIfOfFile(MmapRecord.read(record));
      return;
    }

    file.copyCurrent(records);
    if (record.type() == RecordType.LOST) {
      lost += record.body().u64(Long.BYTES);
    } else if (record.type() == RecordType.THROTTLE) {
      throttles++;
    }
    for (RecordObserver observer : observers) {
      observer.sideband(record);
    }
    if (unwinder != null) {
      unwinder.sideband(record);
    }
    askWhoWantsSamples();
  }

  private void acceptSample(PerfRecord original) {
    PerfRecord record = original;
    Sample sample = raw.sample();
    for (int i = 0; i < wantingSamples.size(); i++) {
      if (!wantingSamples.get(i).keeps(sample)) {
        return;
      }
      Bytes amended = wantingSamples.get(i).amend(record, sample);
      if (amended != null) {
        record = raw.moveTo(amended, 0);
        sample = raw.sample();
      }
    }
    LiveRecords stored = raw;
    if (unwinder != null && isUnwound[sample.event().index()]) {
      stored = records;
      stored.moveTo(unwinder.unwind(record, sample), 0);
      Sample taken = sample;
      sample = wantingSamples.isEmpty() ? sample : stored.sample();
      for (int i = 0; i < wantingSamples.size(); i++) {
        if (wantingSamples.get(i).takes(taken, sample)) {
          samples++;
          return;
        }
      }
    }
    file.copyCurrent(stored);
    samples++;
    for (int i = 0; i < wantingSamples.size(); i++) {
      wantingSamples.get(i).sample(sample);
    }
  }

  /** Mappings of data are only for perf's unwinder, which needs none but those of files. */
  private void keepIfOfFile(MmapRecord data) {
    if (!AnonymousMemory.isNamedBy(data.path())) {
      file.copyCurrent(records);
    }
  }

  void endRound() {
    for (RecordObserver observer : observers) {
      observer.endRound(additions);
    }
    if (unwinder != null) {
      unwinder.endRound();
    }
    writeAdditions();
    askWhoWantsSamples();
  }

  /** The kernel tells of a loss only before its next record, so the last ones may be untold. */
  void recordUntoldLosses(long total, long time) {
    if (total > lost) {
      ByteSink body = new ByteSink().u64(firstEvent.ids().getFirst()).u64(total - lost);
      encoder().at(time).other(RecordType.LOST, 0, -1, -1, body);
    }
  }

  /** Finishes each observer that has not been finished. */
  void dismissObservers() {
    if (unwinder != null) {
      unwinder.close();
    }
    while (!observers.isEmpty()) {
      RecordObserver observer = observers.removeFirst();
      observer.finish(additions);
      samples += observer.madeUpSamples();
    }
  }

  void writeAdditions() {
    file.write(additions);
    additions.clear();
    file.finishRound();
  }
}
