package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Watcher;
import org.jspecify.annotations.Nullable;

/** Shows a recording's records to one runtime's watcher. */
final class RuntimeObserver implements RecordObserver {
  private final Watcher watcher;

  RuntimeObserver(Watcher watcher) {
    this.watcher = watcher;
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.MMAP || record.type() == RecordType.MMAP2) {
      watcher.mapped(MmapRecord.read(record), record.time());
    }
  }

  @Override
  public boolean wantsSamples() {
    return watcher.isWatching();
  }

  @Override
  public long longestRoundNanos() {
    return watcher.longestRoundNanos();
  }

  @Override
  public @Nullable Bytes amend(PerfRecord record, Sample sample) {
    return watcher.complete(record, sample);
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
