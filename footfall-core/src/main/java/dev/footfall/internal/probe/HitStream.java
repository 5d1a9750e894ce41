package dev.footfall.internal.probe;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.RecordObserver;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the samples from the rings, puts them in order of time, and counts and times them. */
final class HitStream implements RecordObserver {
  private static final long LISTENED_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final List<HitReader> readers = new ArrayList<>();
  private final List<Amender> amenders = new ArrayList<>();
  private final List<Tally> tallies = new ArrayList<>();

  /** By the index of the probe on the entry. The next probe is on the exits. */
  private final Map<Integer, CallTimer> timers = new HashMap<>();

  private final @Nullable Consumer<List<Hit>> listener;
  private final List<Hit> waiting = new ArrayList<>();

  /** The end of the round before this one. Whatever happened until then has been read by now. */
  private long settledUntil;

  /** When the kernel last told of a loss. */
  private long unreliableUntil;

  HitStream(Plan plan, List<TracepointFormat> formats, @Nullable Consumer<List<Hit>> listener) {
    this.listener = listener;
    Amender.Buffer buffer = new Amender.Buffer();
    for (int i = 0; i < formats.size(); i++) {
      Probe probe = plan.probes().get(i);
      readers.add(new HitReader(i, probe, formats.get(i)));
      amenders.add(new Amender(readers.getLast(), plan.binary().elf().bytes(), buffer));
      tallies.add(new Tally(probe));
      if (probe.role() == Probe.Role.LATENCY_ENTRY) {
        timers.put(i, new CallTimer(probe, plan.probes().get(i + 1)));
      }
    }
  }

  @Override
  public long longestRoundNanos() {
    return listener == null ? Long.MAX_VALUE : LISTENED_ROUND_NANOS;
  }

  @Override
  public boolean wantsSamples() {
    return true;
  }

  @Override
  public @Nullable Bytes amend(PerfRecord record, Sample sample) {
    return amenders.get(sample.event().index()).amend(record, sample);
  }

  @Override
  public void sample(Sample sample) {
    Hit hit = readers.get(sample.event().index()).read(sample);
    tallies.get(hit.probeIndex()).add(hit);
    if (listener != null || !timers.isEmpty()) {
      waiting.add(hit);
    }
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.LOST) {
      unreliableUntil = Math.max(unreliableUntil, record.time());
    }
  }

  @Override
  public void endRound(ByteSink additions) {
    long now = Clock.MONOTONIC.nanoseconds();
    release(settledUntil);
    settledUntil = now;
  }

  @Override
  public void finish(ByteSink additions) {
    release(Long.MAX_VALUE);
  }

  List<ProbeSummary> summaries(List<Long> counts) {
    List<ProbeSummary> summaries = new ArrayList<>();
    for (int i = 0; i < tallies.size(); i++) {
      CallTimer timer = timers.get(i);
      summaries.add(tallies.get(i).summary(counts.get(i), timer == null ? null : timer.times));
    }
    return summaries;
  }

  private void release(long until) {
    waiting.sort(Comparator.comparingLong(Hit::time));
    int count = 0;
    while (count < waiting.size() && waiting.get(count).time() < until) {
      time(waiting.get(count++));
    }
    List<Hit> ready = List.copyOf(waiting.subList(0, count));
    waiting.subList(0, count).clear();
    if (listener != null && count > 0) {
      listener.accept(ready);
    }
  }

  private void time(Hit hit) {
    if (unreliableUntil != 0 && hit.time() >= unreliableUntil) {
      timers.values().forEach(CallTimer::forget);
      unreliableUntil = 0;
    }
    boolean isExit = hit.probe().role() == Probe.Role.LATENCY_EXIT;
    CallTimer timer = timers.get(hit.probeIndex() - (isExit ? 1 : 0));
    if (timer != null && isExit) {
      timer.exit(hit);
    } else if (timer != null) {
      timer.enter(hit);
    }
  }
}
