package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.alloc.AllocatingProcess;
import dev.footfall.internal.capture.events.Breakpoints;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.AllocationSource;
import dev.footfall.internal.runtime.Allocator;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds the event {@code alloc} for each process that loads a known allocator. */
final class AllocationObserver implements RecordObserver {
  private final List<AllocationSource> sources = Runtimes.allocationSources();
  private final Map<Integer, AllocatingProcess> processes = new HashMap<>();

  /** Those whose first thread has ended. */
  private final Set<Integer> ending = new HashSet<>();

  private final Diagnostics diagnostics;
  private final Consumer<String> notices;
  private @Nullable Counters counters;
  private @Nullable RecordingFile file;
  private int event;
  private boolean sawMapping;
  private boolean foundAllocator;

  AllocationObserver(Diagnostics diagnostics, Consumer<String> notices) {
    this.notices = notices;
    this.diagnostics = diagnostics;
  }

  /** Whether this machine can record allocations. If not, it says why. */
  boolean isPossible() {
    SystemCallException refusal = Breakpoints.refusal();
    if (refusal != null) {
      refuse(refusal.getMessage() + "; use a kernel and a hypervisor that offer debug registers");
    }
    return refusal == null;
  }

  /** Says so if the command is seen to start a runtime whose allocations cannot be recorded. */
  void check(Invocation command) {
    try {
      sources.forEach(source -> source.check(command));
    } catch (FootfallException e) {
      foundAllocator = true;
      refuse(e.getMessage());
    }
  }

  private void refuse(@Nullable String reason) {
    String text = "allocations are not recorded: " + reason;
    if (!diagnostics.texts().contains(text)) {
      diagnostics.warn(text);
      notices.accept(new Warning(Warning.Severity.WARNING, text).toString());
    }
  }

  /** Its stacks are always unwound while recording. The frequency only sizes the rings. */
  static SampledEvent event() {
    AttrBuilder attr =
        Events.dummy().frequency(SamplingOptions.DEFAULT_FREQUENCY).samples(SampleField.PERIOD);
    CallGraph.AUTO.applyTo(attr);
    return new SampledEvent(AllocationEvent.NAME, attr, true);
  }

  @Override
  public void opened(Counters all) {
    counters = all;
    event = all.declared().stream().map(each -> each.name()).toList().indexOf(AllocationEvent.NAME);
  }

  @Override
  public void start(RecordingFile recording) {
    file = recording;
  }

  /** By now a running process has been described, and one that we start has mapped nothing. */
  @Override
  public void targetRuns() {
    if (sawMapping && !foundAllocator) {
      notices.accept("no process is " + titles() + " yet, so there are no allocations to record");
    }
  }

  private String titles() {
    return String.join(" or ", sources.stream().map(AllocationSource::title).toList());
  }

  @Override
  public void sideband(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> mapped(MmapRecord.read(record), record.time());
      case RecordType.FORK, RecordType.EXIT -> follow(record, TaskRecord.read(record));
      case RecordType.COMM -> {
        if (record.time() != 0 && CommRecord.read(record).exec()) {
          forget(record.pid());
        }
      }
      default -> {}
    }
  }

  private void follow(PerfRecord record, TaskRecord task) {
    AllocatingProcess process = processes.get(task.pid());
    if (process == null || task.alreadyRunning()) {
      return;
    }
    if (record.type() == RecordType.FORK) {
      process.threadStarted(task.tid(), record.time());
    } else {
      process.threadEnded(task.tid());
      if (task.tid() == task.pid()) {
        ending.add(task.pid());
      }
    }
  }

  private void mapped(MmapRecord mapping, long time) {
    int pid = mapping.pid();
    sawMapping |= pid > 0;
    for (int i = 0; i < sources.size() && !processes.containsKey(pid); i++) {
      Allocator allocator = null;
      try {
        allocator = sources.get(i).open(mapping);
        if (allocator != null) {
          foundAllocator = true;
          processes.put(pid, watch(pid, allocator, time != 0));
        }
      } catch (FootfallException e) {
        foundAllocator = true;
        if (allocator != null) {
          allocator.close();
        }
        refuse(explain(e, pid));
      }
    }
  }

  private AllocatingProcess watch(int pid, Allocator allocator, boolean isNew) {
    return new AllocatingProcess(
        pid,
        allocator,
        isNew,
        Objects.requireNonNull(counters),
        event,
        Objects.requireNonNull(file).encoder(event));
  }

  private static @Nullable String explain(FootfallException failure, int pid) {
    if (Tasks.hasEnded(pid)) {
      return "a process ended before its allocator was found; record a longer run";
    }

    if (failure instanceof SystemCallException refusal && refusal.is(Errno.ENOSPC)) {
      return "process " + pid + " has no debug registers free; end what else records or debugs it";
    }
    return failure.getMessage();
  }

  @Override
  public boolean wantsSamples() {
    return true;
  }

  @Override
  public boolean takes(Sample taken, Sample unwound) {
    if (taken.event().index() != event) {
      return false;
    }
    AllocatingProcess process = processes.get(taken.pid());
    if (process != null) {
      process.write(taken, unwound);
    }
    return true;
  }

  @Override
  public void endRound(ByteSink additions) {
    processes.values().forEach(AllocatingProcess::endRound);
    for (int pid : List.copyOf(ending)) {
      if (Tasks.hasEnded(pid)) {
        forget(pid);
      }
    }
  }

  private void forget(int pid) {
    ending.remove(pid);
    try (AllocatingProcess process = processes.remove(pid)) {
      if (process != null) {
        process.tellOfGap(diagnostics);
      }
    }
  }

  @Override
  public void finish(ByteSink additions) {
    List.copyOf(processes.keySet()).forEach(this::forget);
    if (!foundAllocator) {
      diagnostics.warn("no allocations were recorded, as no process was " + titles());
    }
  }
}
