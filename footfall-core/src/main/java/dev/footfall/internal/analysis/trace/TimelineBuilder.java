package dev.footfall.internal.analysis.trace;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.calls.CallListener;
import dev.footfall.internal.flow.trace.calls.CallTracker;
import dev.footfall.internal.flow.trace.calls.Stretch;
import dev.footfall.internal.flow.trace.calls.TracedFunction;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.trace.Timeline;
import dev.footfall.internal.tables.Interner;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a trace into a timeline: a track for each thread, and a slice for each call. */
public final class TimelineBuilder implements CallListener {
  private static final int UNDECLARED = -1;

  /** Viewers keep the id 0 for the idle task, and join tracks that have the same ids. */
  private static final int FIRST_MADE_UP_ID = 1 << 30;

  private final TraceInput input;
  private final boolean demangle;
  private final Timeline timeline;
  private final Map<ThreadId, Track> tracks = new LinkedHashMap<>();
  private final Interner<String> names = new Interner<>();
  private final IntArrayList nameOfFunction = new IntArrayList();
  private ThreadId thread = ThreadId.SOLE;
  private Track track;
  private int declaredTracks;

  private TimelineBuilder(TraceInput input, boolean demangle, Timeline timeline) {
    this.input = input;
    this.demangle = demangle;
    this.timeline = timeline;
    track = new Track(timeline);
  }

  public static void build(
      TraceInput input, SampleFilter filter, boolean demangle, Timeline timeline) {
    TimelineBuilder builder = new TimelineBuilder(input, demangle, timeline);
    CallTracker calls = new CallTracker(builder);
    input.decode(filter, calls);
    calls.finish();
    builder.tracks.values().forEach(Track::finish);
    if (!input.trace().timeBase().isNanoseconds()) {
      String unit = input.trace().times() == null ? "an instruction" : "a TSC tick";
      input
          .diagnostics()
          .note(
              input.trace().name()
                  + ": has no clock in seconds; "
                  + unit
                  + " is shown as a nanosecond");
    }
  }

  @Override
  public void thread(ThreadId next) {
    thread = next;
    track = tracks.computeIfAbsent(next, _ -> new Track(timeline));
  }

  @Override
  public void time(long time) {
    track.time(time);
  }

  @Override
  public void enter(TracedFunction function, @Nullable DecodedBlock caller) {
    int number = function.number();
    int name = number < nameOfFunction.size() ? nameOfFunction.buffer[number] : UNDECLARED;
    track.begin(name != UNDECLARED && track.isDeclared() ? name : declare(function));
  }

  @Override
  public void leave() {
    track.end();
  }

  @Override
  public void ran(Stretch stretch) {
    track.ran(stretch.instructions());
  }

  @Override
  public void gap(FlowGap gap) {
    if (track.isDeclared()) {
      track.instant(name("[gap: " + gap.kind().label() + "]"));
    }
  }

  private void declareTrack() {
    ThreadLabel label = input.label(thread, Long.MAX_VALUE);
    ThreadId leader = new ThreadId(thread.pid(), thread.pid(), thread.cpu());
    if (thread.tid() <= 0) {
      int id = input.isRaw() ? 1 : FIRST_MADE_UP_ID + declaredTracks;
      label =
          new ThreadLabel(id, id, label.command() + (thread.cpu() < 0 ? "" : "/" + thread.cpu()));
    }
    timeline.track(declaredTracks, label, input.label(leader, Long.MAX_VALUE).command());
    track.declare(declaredTracks++);
  }

  /** Declares the track and the function's name, as far as they are new, and returns the name. */
  private int declare(TracedFunction function) {
    if (!track.isDeclared()) {
      declareTrack();
    }
    while (nameOfFunction.size() <= function.number()) {
      nameOfFunction.add(UNDECLARED);
    }
    if (nameOfFunction.get(function.number()) == UNDECLARED) {
      String symbol = function.symbol();
      String text =
          symbol == null
              ? Symbolizer.fileOf(function.object()).placeholder()
              : demangle ? Demangler.functionName(symbol) : symbol;
      nameOfFunction.set(function.number(), name(text));
    }
    return nameOfFunction.get(function.number());
  }

  private int name(String text) {
    int known = names.values().size();
    int name = names.intern(text);
    if (name == known) {
      timeline.name(name, text);
    }
    return name;
  }
}
