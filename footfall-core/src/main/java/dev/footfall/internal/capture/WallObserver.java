package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.capture.wall.WallSource;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds the event {@code wall} to a recording. It must come before the runtimes' observers. */
final class WallObserver implements RecordObserver {
  // A switch record is a header, and then the fields that end every record.
  private static final int MISC = 4;
  private static final int PID = 8;
  private static final int TID = 12;
  private static final int TIME = 16;
  private static final int MISC_OUT = 1 << 13;
  private static final int MISC_PREEMPTED = 1 << 14;

  private final Diagnostics diagnostics;
  private int clockEvent;
  private int wallEvent;
  private @Nullable WallSource source;

  WallObserver(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** The user's events, with a clock if they have none, and {@code wall}. */
  List<SampledEvent> addTo(List<SampledEvent> chosen, SamplingOptions options) {
    List<SampledEvent> events = new ArrayList<>(chosen);
    while (clockEvent < events.size() && !Events.isClock(events.get(clockEvent))) {
      clockEvent++;
    }
    if (clockEvent == events.size()) {
      events.add(Events.clockBeside(options, CallGraph.AUTO, diagnostics));
    }
    events.get(clockEvent).attr().flags(AttrBuilder.CONTEXT_SWITCH);
    wallEvent = events.size();
    events.add(WallSource.event());
    return events;
  }

  void connect(List<DeclaredEvent> events, RecordingFile file, LiveUnwinder unwinder) {
    boolean samplesKernel = !events.get(clockEvent).attr().toAttr().has(EventAttr.EXCLUDE_KERNEL);
    source =
        new WallSource(events.get(wallEvent), file.encoder(wallEvent), unwinder, samplesKernel);
  }

  /** There are too many of these records to store, or to show to every observer. */
  void switched(Bytes bytes, long offset) {
    int misc = bytes.u16(offset + MISC);
    source()
        .switched(
            bytes.i32(offset + PID),
            bytes.i32(offset + TID),
            bytes.u64(offset + TIME),
            (misc & MISC_OUT) != 0,
            (misc & MISC_PREEMPTED) != 0);
  }

  @Override
  public void sideband(PerfRecord record) {
    switch (record.type()) {
      case RecordType.COMM -> source().named(CommRecord.read(record), record.time());
      case RecordType.FORK -> source().born(TaskRecord.read(record), record.time());
      case RecordType.EXIT -> source().ended(TaskRecord.read(record).tid(), record.time());
      default -> {}
    }
  }

  @Override
  public boolean wantsSamples() {
    return true;
  }

  @Override
  public long longestRoundNanos() {
    return source().longestRoundNanos();
  }

  @Override
  public void sample(Sample sample) {
    if (sample.event().index() == clockEvent) {
      source().sampled(sample);
    }
  }

  @Override
  public void endRound(ByteSink additions) {
    source().endRound();
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    source().endFile();
  }

  @Override
  public void finish(ByteSink additions) {
    source().finish(diagnostics);
  }

  @Override
  public long madeUpSamples() {
    return source().samplesWritten();
  }

  private WallSource source() {
    return Objects.requireNonNull(source);
  }
}
