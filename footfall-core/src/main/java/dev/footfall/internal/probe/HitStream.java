package dev.footfall.internal.probe;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.RecordObserver;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.model.ProbeSummary.Doubt;
import dev.footfall.internal.model.ProbeSummary.Latency;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.probe.bpf.KernelTally;
import dev.footfall.internal.probe.plan.Opcodes;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.Use;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the samples from the rings, puts them in order of time, and counts and times them. */
final class HitStream implements RecordObserver {
  private static final long LISTENED_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Plan plan;
  private final List<Source> sources = new ArrayList<>();
  private final List<CallTimer> timers = new ArrayList<>();

  /** The sites that the current sample counts for. Null if that is just its own. */
  private @Nullable List<Integer> countedSites;

  private boolean sawFork;

  /** What is kept for one event. Those that are shown as one share their tally. */
  private static final class Source {
    final HitReader reader;
    final Amender amender;
    final Tally tally;
    final @Nullable Sieve sieve;
    final @Nullable CallTimer timer;
    final long[] hitsBySite;
    long firings;
    long talliedByKernel;

    Source(HitReader reader, Amender amender, Tally tally, @Nullable CallTimer timer) {
      this.reader = reader;
      this.amender = amender;
      this.tally = tally;
      this.timer = timer;
      sieve = reader.probe.countsEveryFiring() ? null : new Sieve(reader);
      hitsBySite = new long[reader.probe.sites().size()];
    }
  }

  private final @Nullable Consumer<List<Hit>> listener;
  private final List<Hit> waiting = new ArrayList<>();

  /** The end of the round before this one. Whatever happened until then has been read by now. */
  private long settledUntil;

  HitStream(Plan plan, List<TracepointFormat> formats, @Nullable Consumer<List<Hit>> listener) {
    this.plan = plan;
    this.listener = listener;
    Amender.Buffer buffer = new Amender.Buffer();
    for (int i = 0; i < formats.size(); i++) {
      Probe probe = plan.probes().get(i);
      HitReader reader = new HitReader(i, probe, formats.get(i));
      if (probe.role() == Probe.Role.LATENCY_ENTRY) {
        timers.add(new CallTimer(probe));
      }
      boolean isTimed =
          probe.role() == Probe.Role.LATENCY_ENTRY || probe.role() == Probe.Role.LATENCY_EXIT;
      sources.add(
          new Source(
              reader,
              new Amender(reader, plan.binary().elf().bytes(), buffer),
              probe.shownAs().equals(probe.name()) ? new Tally(probe) : sources.getLast().tally,
              isTimed ? timers.getLast() : null));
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
  public boolean keeps(Sample sample) {
    Source source = sources.get(sample.event().index());
    source.firings++;
    countedSites = source.sieve == null ? null : source.sieve.sift(sample);
    return countedSites == null || !countedSites.isEmpty();
  }

  @Override
  public @Nullable Bytes amend(PerfRecord record, Sample sample) {
    return sources.get(sample.event().index()).amender.amend(record, sample);
  }

  @Override
  public void sample(Sample sample) {
    Source source = sources.get(sample.event().index());
    if (countedSites == null) {
      add(source, source.reader.read(sample, source.reader.siteIndex(sample.raw())));
    } else {
      countedSites.forEach(site -> add(source, source.reader.read(sample, site)));
    }
  }

  private void add(Source source, Hit hit) {
    source.hitsBySite[hit.siteIndex()]++;
    source.tally.add(hit);
    if (source.timer != null && hit.probe().role() == Probe.Role.LATENCY_EXIT) {
      source.timer.exit(hit);
    } else if (source.timer != null) {
      source.timer.enter(hit);
    }
    if (listener != null) {
      waiting.add(hit);
    }
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.LOST) {
      forget();
    } else if (record.type() == RecordType.FORK) {
      TaskRecord task = TaskRecord.read(record);
      sawFork |= task.pid() != task.parentPid();
    }
  }

  private void forget() {
    timers.forEach(CallTimer::forget);
    for (Source source : sources) {
      if (source.sieve != null) {
        source.sieve.forget();
      }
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

  /** Takes what the kernel has tallied for a probe, and for its exit if it times calls. */
  void adopt(int index, KernelTally.Totals totals) {
    Source source = sources.get(index);
    source.hitsBySite[0] = totals.hits();
    source.talliedByKernel = totals.hits();
    if (source.timer != null) {
      source.timer.times = totals.times();
      sources.get(index + 1).talliedByKernel = totals.times().count();
    }
  }

  /**
   * What each probe saw.
   *
   * @param counts how often the kernel says that each event fired
   * @param forksLoseProbes whether this kernel may take the probes from a process of a family
   */
  List<ProbeSummary> summaries(List<Long> counts, OwnCost cost, boolean forksLoseProbes) {
    Map<String, ProbeSummary> summaries = new LinkedHashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      Probe probe = source.reader.probe;
      long hits = counts.get(i) + source.talliedByKernel;
      long unseen = source.sieve == null ? 0 : Math.max(0, hits - source.firings);
      if (source.sieve != null) {
        hits = Arrays.stream(source.hitsBySite).sum() + (probe.has(Use.TURN) ? unseen : 0);
      }
      Set<Doubt> doubts = doubts(probe, unseen > 0, sawFork && forksLoseProbes);
      ProbeSummary rest = summaries.get(probe.shownAs());
      if (rest != null) {
        hits += rest.hits();
        doubts.addAll(rest.doubts());
      }
      summaries.put(
          probe.shownAs(), source.tally.summary(hits, List.copyOf(doubts), latency(source, cost)));
    }
    return List.copyOf(summaries.values());
  }

  private static Set<Doubt> doubts(Probe probe, boolean lostFirings, boolean lostProbes) {
    Set<Doubt> doubts = new LinkedHashSet<>();
    if (probe.has(Use.SOME_COPIES)) {
      doubts.add(
          new Doubt(
              true,
              "it may be in a loop that was unrolled or vectorized, where several turns make one hit"));
    }
    if (probe.has(Use.HIT_OR_TURN)) {
      doubts.add(new Doubt(false, "each turn of a loop that leads back to its entry is counted"));
    }
    if (lostFirings) {
      doubts.add(
          probe.has(Use.TURN)
              ? new Doubt(false, "some that were lost may have been the turns of a loop")
              : new Doubt(true, "some returns from tail calls may have been lost"));
    }
    if (lostProbes) {
      doubts.add(
          new Doubt(
              true, "before Linux 6.12, one process's exit can take the probes from another"));
    }
    return doubts;
  }

  private @Nullable Latency latency(Source source, OwnCost cost) {
    Probe probe = source.reader.probe;
    CallTimer timer = source.timer;
    if (timer == null || probe.role() != Probe.Role.LATENCY_ENTRY) {
      return null;
    }
    long total = 0;
    for (int i = 0; i < source.hitsBySite.length; i++) {
      long offset = probe.sites().get(i).fileOffset();
      boolean isEmulated = Opcodes.isEmulated(plan.isa(), plan.binary().elf().bytes(), offset);
      total += source.hitsBySite[i] * (isEmulated ? cost.emulated() : cost.stepped());
    }
    long each = total / Math.max(1, Arrays.stream(source.hitsBySite).sum());
    long shortest = timer.times.count() == 0 ? 0 : timer.times.percentile(0);
    return new Latency(timer.times, timer.cutShort, Math.min(each, shortest));
  }

  private void release(long until) {
    waiting.sort(Comparator.comparingLong(Hit::time));
    int count = 0;
    while (count < waiting.size() && waiting.get(count).time() < until) {
      count++;
    }
    List<Hit> ready = List.copyOf(waiting.subList(0, count));
    waiting.subList(0, count).clear();
    if (listener != null && count > 0) {
      listener.accept(ready);
    }
  }
}
