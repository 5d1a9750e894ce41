package dev.footfall.internal.analysis.imported;

import static dev.footfall.internal.analysis.imported.ImportedSamples.ABSENT;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Metric;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Takes the samples among the events that the JDK or async-profiler recorded. */
final class JfrReader {
  /** The kinds of sample, in the order in which they are offered. */
  private enum Kind {
    CPU("cpu"),
    CPU_TIME("cpu-time"),
    WALL("wall"),
    ALLOC("alloc"),
    TLAB("alloc-tlab"),
    LOCK("lock"),
    PARK("park"),
    NATIVE("native"),
    LIVE("live"),
    MALLOC("malloc"),
    NATIVE_LOCK("native-lock");

    final String event;

    Kind(String event) {
      this.event = event;
    }
  }

  /** Settings and the process id may come after the samples, so those wait here. */
  private record Pending(ThreadLabel thread, int stack, long time, long amount) {}

  private final ImportedSamples samples;
  private final JfrStacks stacks;
  private final JfrSettings settings = new JfrSettings();
  private final Map<Kind, List<Pending>> pending = new EnumMap<>(Kind.class);
  private final Map<Kind, Long> typeIds = new EnumMap<>(Kind.class);
  private final Map<RecordedThread, ThreadLabel> threads = new WeakHashMap<>();
  private int pid = ABSENT;
  private long lostSamples;

  private JfrReader(Bytes content) {
    samples = new ImportedSamples(content);
    stacks = new JfrStacks(samples);
  }

  static ImportedSamples read(Bytes content, RecordingFile file, Diagnostics diagnostics) {
    String name = content.name();
    JfrReader reader = new JfrReader(content);
    long events = 0;
    try {
      for (; file.hasMoreEvents(); events++) {
        reader.take(file.readEvent());
      }
    } catch (FootfallException e) {
      throw e;
    } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
      // The JDK's parser meets damage with whatever is thrown where it stumbles.
      diagnostics.damage(
          name + ": is damaged after " + Text.count(events, "event") + "; the rest is lost");
    }
    if (reader.lostSamples > 0) {
      diagnostics.note(
          name + ": the JVM lost " + Text.count(reader.lostSamples, "sample") + " of cpu-time");
    }
    reader.finish();
    return reader.samples;
  }

  private void take(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case "jdk.ExecutionSample" -> add(Kind.CPU, event, 1, offCpuMark(event));
      case "jdk.NativeMethodSample" -> add(Kind.NATIVE, event, 1, null);
      case "jdk.CPUTimeSample" -> add(Kind.CPU_TIME, event, nanos(event, "samplingPeriod"), null);
      case "profiler.WallClockSample" ->
          add(Kind.WALL, event, event.getLong("samples"), offCpuMark(event));
      case "jdk.ObjectAllocationSample" -> addObject(Kind.ALLOC, event, "weight");
      case "jdk.ObjectAllocationInNewTLAB" -> addObject(Kind.TLAB, event, "tlabSize");
      case "jdk.ObjectAllocationOutsideTLAB" -> addObject(Kind.TLAB, event, "allocationSize");
      case "profiler.LiveObject" -> addObject(Kind.LIVE, event, "allocationSize");
      case "profiler.Malloc" -> add(Kind.MALLOC, event, event.getLong("size"), null);
      case "jdk.JavaMonitorEnter" -> addWait(Kind.LOCK, event, "monitorClass");
      case "jdk.ThreadPark" -> addWait(Kind.PARK, event, "parkedClass");
      case "profiler.NativeLock" -> add(Kind.NATIVE_LOCK, event, nanos(event, "duration"), null);
      case "jdk.CPUTimeSamplesLost" -> lostSamples += event.getLong("lostSamples");
      case "jdk.ActiveSetting" -> settings.add(event, timeOf(event));
      case "jdk.JVMInformation" -> pid = event.hasField("pid") ? (int) event.getLong("pid") : pid;
      default -> {}
    }
  }

  private void addObject(Kind kind, RecordedEvent event, String size) {
    add(kind, event, event.getLong(size), stacks.nameOf(event.getClass("objectClass")));
  }

  private void addWait(Kind kind, RecordedEvent event, String lock) {
    add(kind, event, nanos(event, "duration"), stacks.nameOf(event.getClass(lock)));
  }

  /** {@code amount} is in the event's unit, or in intervals for the kinds that a timer takes. */
  private void add(Kind kind, RecordedEvent event, long amount, @Nullable String leaf) {
    RecordedThread thread =
        event.hasField("sampledThread") ? event.getThread("sampledThread") : event.getThread();
    ThreadLabel label =
        thread == null
            ? ImportedSamples.NO_THREAD
            : threads.computeIfAbsent(thread, JfrReader::labelOf);
    int stack = stacks.numberOf(event.getStackTrace(), leaf);
    typeIds.putIfAbsent(kind, event.getEventType().getId());
    pending
        .computeIfAbsent(kind, _ -> new ArrayList<>())
        .add(new Pending(label, stack, timeOf(event), Math.max(0, amount)));
  }

  private void finish() {
    if (settings.isAsyncProfiler()) {
      // Of parked threads it records only those that wait for a lock.
      merge(Kind.PARK, Kind.LOCK);
      if (settings.samplesWallClock()) {
        merge(Kind.CPU, Kind.WALL);
      }
    }
    // Both kinds tell of the same allocations, so they must not be summed.
    if (!pending.containsKey(Kind.ALLOC)) {
      merge(Kind.TLAB, Kind.ALLOC);
    }
    pending.forEach(this::addSamples);
  }

  private void merge(Kind from, Kind into) {
    List<Pending> moved = pending.remove(from);
    if (moved != null) {
      pending.computeIfAbsent(into, _ -> new ArrayList<>()).addAll(moved);
    }
  }

  private void addSamples(Kind kind, List<Pending> list) {
    NavigableMap<Long, Long> intervals =
        switch (kind) {
          case CPU, NATIVE -> settings.cpuIntervals(typeIds.getOrDefault(kind, -1L));
          case WALL -> settings.wallIntervals();
          default -> new TreeMap<>();
        };
    String unit =
        switch (kind) {
          case CPU, NATIVE -> intervals.isEmpty() ? Metric.COUNT : Metric.NANOSECONDS;
          case ALLOC, TLAB, LIVE, MALLOC -> Metric.BYTES;
          default -> Metric.NANOSECONDS;
        };
    String counter = kind == Kind.CPU ? settings.countedEvent() : null;
    int event = samples.event(new Metric(counter == null ? kind.event : counter, unit));
    for (Pending sample : list) {
      Map.Entry<Long, Long> set = intervals.floorEntry(sample.time());
      set = set == null ? intervals.firstEntry() : set;
      long weight = Math.max(0, sample.amount() * (set == null ? 1 : set.getValue()));
      int thread =
          samples.thread(new ThreadLabel(pid, sample.thread().tid(), sample.thread().command()));
      samples.add(event, thread, sample.stack(), ABSENT, sample.time(), 1, weight);
    }
  }

  private static @Nullable String offCpuMark(RecordedEvent event) {
    return "STATE_SLEEPING".equals(event.getString("state")) ? "[off-cpu]" : null;
  }

  /** A virtual thread has no id in the kernel, and often no name. */
  private static ThreadLabel labelOf(RecordedThread thread) {
    String name = thread.getJavaName() != null ? thread.getJavaName() : thread.getOSName();
    if (name == null || name.isEmpty()) {
      name = thread.getOSThreadId() > 0 ? "" : "virtual thread";
    }
    int tid = thread.getOSThreadId() > 0 ? (int) thread.getOSThreadId() : ABSENT;
    return new ThreadLabel(ABSENT, tid, name);
  }

  private static long nanos(RecordedEvent event, String field) {
    return event.getDuration(field).toNanos();
  }

  private static long timeOf(RecordedEvent event) {
    Instant time = event.getStartTime();
    return time.getEpochSecond() * 1_000_000_000 + time.getNano();
  }
}
