package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.capture.events.FreshSample;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows a recording's records to one runtime's watcher. */
public final class RuntimeObserver implements RecordObserver {
  final Watcher watcher;
  private final Consumer<FreshSample> glance;
  private @Nullable Counters counters;
  private boolean glances;

  RuntimeObserver(Watcher watcher) {
    this.watcher = watcher;
    glance = watcher::glanceAt;
  }

  /** One for each runtime that has a watcher. None of them changes a process. */
  public static List<RecordObserver> forAll() {
    List<RecordObserver> observers = new ArrayList<>();
    for (LanguageRuntime runtime : Runtimes.ALL) {
      Watcher watcher = runtime.newWatcher(false);
      if (watcher != null) {
        observers.add(new RuntimeObserver(watcher));
      }
    }
    return observers;
  }

  @Override
  public void opened(Counters opened) {
    counters = opened;
    setGlances(watcher.wantsGlances());
  }

  @Override
  public void sideband(PerfRecord record) {
    watcher.sideband(record);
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
    if (!sample.event().attr().isUnwound()) {
      watcher.sampled(sample);
    }
  }

  @Override
  public void endRound(ByteSink additions) {
    watcher.endRound(additions);
    setGlances(watcher.wantsGlances());
  }

  private void setGlances(boolean wanted) {
    if (counters != null && wanted && !glances) {
      counters.startGlances(glance);
    } else if (counters != null && !wanted && glances) {
      counters.stopGlances(glance);
    }
    glances = wanted;
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    watcher.switchFile(ending, beginning);
  }

  @Override
  public void finish(ByteSink additions) {
    setGlances(false);
    watcher.finish(additions);
  }
}
