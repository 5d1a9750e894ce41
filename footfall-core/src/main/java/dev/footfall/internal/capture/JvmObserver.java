package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.hotspot.watch.JvmWatcher;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TaskRecord;

/** Keeps the code of every JVM among the recorded processes in the recording. */
final class JvmObserver implements RecordObserver {
  private final JvmWatcher watcher;

  JvmObserver(JvmWatcher watcher) {
    this.watcher = watcher;
  }

  @Override
  public void sideband(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 ->
          watcher.mapped(MmapRecord.read(record), record.time());
      case RecordType.EXIT -> watcher.exited(TaskRecord.read(record));
      default -> {}
    }
  }

  @Override
  public boolean wantsSamples() {
    return watcher.isWatching();
  }

  @Override
  public void sample(Sample sample) {
    watcher.sampled(sample);
  }

  @Override
  public void endRound(ByteSink additions) {
    watcher.endRound(additions);
  }

  @Override
  public void finish(ByteSink additions) {
    watcher.finish(additions);
  }
}
