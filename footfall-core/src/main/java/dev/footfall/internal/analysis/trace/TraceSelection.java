package dev.footfall.internal.analysis.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ThreadChoice;
import dev.footfall.internal.analysis.recording.TimeRange;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.pt.PacketEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Applies the user's filters to a flow. Times are those of the last timestamp. */
final class TraceSelection implements FlowListener {
  private final TraceInput input;
  private final SampleFilter filter;
  private final ThreadChoice threads;
  private final FlowListener listener;
  private final List<TimeRange> ranges = new ArrayList<>();
  private ThreadId thread = ThreadId.SOLE;
  private long time;
  private boolean threadPasses;
  private boolean timePasses;

  private TraceSelection(TraceInput input, SampleFilter filter, FlowListener listener) {
    this.input = input;
    this.filter = filter;
    threads = new ThreadChoice(filter, Map.of());
    this.listener = listener;
    timePasses = filter.times().isEmpty();
    if (!timePasses) {
      Trace.Interval whole = input.trace().times();
      if (whole == null) {
        throw new FootfallException(
            input.trace().name() + ": has no timestamps, so --time cannot apply");
      }
      for (TimeRange range : filter.times()) {
        ranges.add(range.within(new Recording.Times(whole.first(), whole.last())));
      }
    }
  }

  static FlowListener of(TraceInput input, SampleFilter filter, FlowListener listener) {
    boolean passesAll =
        filter.pids().isEmpty()
            && filter.tids().isEmpty()
            && filter.commands().isEmpty()
            && filter.times().isEmpty();
    return passesAll ? listener : new TraceSelection(input, filter, listener);
  }

  @Override
  public boolean wantsTime() {
    return true;
  }

  @Override
  public void thread(ThreadId next) {
    thread = next;
    threadPasses = threads.accepts(input.label(thread, time));
    listener.thread(next);
  }

  @Override
  public void time(long now) {
    time = now;
    if (!filter.commands().isEmpty()) {
      threadPasses = threads.accepts(input.label(thread, time));
    }
    timePasses = ranges.isEmpty();
    for (TimeRange range : ranges) {
      timePasses |= now >= range.start() && now <= range.end();
    }
    if (listener.wantsTime()) {
      listener.time(now);
    }
  }

  @Override
  public void run(Run run) {
    if (threadPasses && timePasses) {
      listener.run(run);
    } else {
      listener.skipped(run);
    }
  }

  @Override
  public void event(PacketEvent event) {
    if (threadPasses && timePasses) {
      listener.event(event);
    } else {
      listener.skipped(event);
    }
  }

  /** A gap may hide code that would have passed, so it always does. */
  @Override
  public void gap(FlowGap gap) {
    listener.gap(gap);
  }
}
