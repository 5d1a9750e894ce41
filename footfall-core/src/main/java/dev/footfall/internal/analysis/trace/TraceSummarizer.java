package dev.footfall.internal.analysis.trace;

import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.GapLog;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.model.trace.TraceSummary;
import dev.footfall.internal.model.trace.TraceSummary.ThreadShare;
import dev.footfall.internal.pt.PacketEvent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what a trace holds. */
public final class TraceSummarizer implements FlowListener {
  private record Totals(int branches, int calls) {}

  private final Map<ThreadId, long[]> instructionsByThread = new LinkedHashMap<>();
  private final Map<String, Long> events = new TreeMap<>();
  private long[] instructions = new long[1];
  private long branches;
  private long calls;

  private TraceSummarizer() {}

  public static TraceSummary summarize(TraceInput input, SampleFilter filter) {
    TraceSummarizer counted = new TraceSummarizer();
    GapLog log = input.decode(filter, counted);
    Map<String, Long> gaps = new LinkedHashMap<>();
    for (FlowGap.Kind kind : FlowGap.Kind.values()) {
      gaps.put(kind.label(), log.count(kind));
    }
    List<ThreadShare> threads = counted.shares(input);
    long instructions = 0;
    for (ThreadShare share : threads) {
      instructions += share.instructions();
    }
    Trace trace = input.trace();
    Trace.Interval times = trace.times();
    return new TraceSummary(
        trace.name(),
        trace.size(),
        trace.streams().size(),
        times == null ? 0 : times.last() - times.first(),
        trace.timeBase().isNanoseconds() ? "nanoseconds" : "ticks",
        instructions,
        counted.branches,
        counted.calls,
        gaps,
        counted.events,
        threads);
  }

  @Override
  public void thread(ThreadId thread) {
    instructions = instructionsByThread.computeIfAbsent(thread, _ -> new long[1]);
  }

  @Override
  public void run(Run run) {
    Totals totals = run.memo() instanceof Totals known ? known : total(run);
    instructions[0] += run.instructions();
    branches += totals.branches;
    calls += totals.calls;
  }

  @Override
  public void event(PacketEvent event) {
    events.put(event.type().label(), events.getOrDefault(event.type().label(), 0L) + 1);
  }

  private static Totals total(Run run) {
    int taken = 0;
    int called = 0;
    for (int i = 0; i < run.size(); i++) {
      taken += run.branches(i) ? 1 : 0;
      called += run.block(i).calls() ? 1 : 0;
    }
    Totals totals = new Totals(taken, called);
    run.setMemo(totals);
    return totals;
  }

  private List<ThreadShare> shares(TraceInput input) {
    List<ThreadShare> shares = new ArrayList<>();
    instructionsByThread.forEach((thread, count) -> {
      if (count[0] > 0) {
        shares.add(new ThreadShare(input.label(thread, Long.MAX_VALUE), count[0]));
      }
    });
    shares.sort((first, second) -> Long.compare(second.instructions(), first.instructions()));
    return shares;
  }
}
