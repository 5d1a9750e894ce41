package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Takes each record to the file and to the observers, and counts it. */
final class Intake implements ObjLongConsumer<Bytes> {
  long samples;
  long lost;
  long throttles;

  private final DeclaredEvent firstEvent;
  private final RecordingFile file;
  private final LiveRecords records;
  private final List<RecordObserver> observers;
  private final List<RecordObserver> wantingSamples = new ArrayList<>();
  private final ByteSink additions = new ByteSink();

  Intake(List<DeclaredEvent> events, RecordingFile file, List<RecordObserver> observers) {
    this.firstEvent = events.getFirst();
    this.file = file;
    this.records = new LiveRecords(events);
    this.observers = new ArrayList<>(observers);
  }

  /** Makes up records that take the same way as the kernel's. */
  RecordEncoder encoder() {
    return new RecordEncoder(firstEvent, made -> accept(Bytes.of("record", made.toArray()), 0));
  }

  /** Returns whether anyone wants the round's samples. */
  boolean beginRound() {
    wantingSamples.clear();
    for (RecordObserver observer : observers) {
      if (observer.wantsSamples()) {
        wantingSamples.add(observer);
      }
    }
    return !wantingSamples.isEmpty();
  }

  /** The longest round that all observers allow. */
  long longestRoundNanos() {
    long longest = Long.MAX_VALUE;
    for (RecordObserver observer : observers) {
      longest = Math.min(longest, observer.longestRoundNanos());
    }
    return longest;
  }

  @Override
  public void accept(Bytes bytes, long offset) {
    PerfRecord record = records.moveTo(bytes, offset);
    if (record.type() == RecordType.MMAP2 && (record.misc() & MmapRecord.MISC_DATA) != 0) {
      keepIfOfFile(MmapRecord.read(record));
      return;
    }

    for (int i = 0; record.type() == RecordType.SAMPLE && i < wantingSamples.size(); i++) {
      Bytes amended = wantingSamples.get(i).amend(record, records.sample());
      record = amended == null ? record : records.moveTo(amended, 0);
    }
    file.copyCurrent(records);
    if (record.type() == RecordType.SAMPLE) {
      samples++;
      for (int i = 0; i < wantingSamples.size(); i++) {
        wantingSamples.get(i).sample(records.sample());
      }
      return;
    }
    if (record.type() == RecordType.LOST) {
      lost += record.body().u64(Long.BYTES);
    } else if (record.type() == RecordType.THROTTLE) {
      throttles++;
    }
    for (RecordObserver observer : observers) {
      observer.sideband(record);
    }
    beginRound();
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
    writeAdditions();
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
