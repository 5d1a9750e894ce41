package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.branches.BurstCallers;
import dev.footfall.internal.capture.branches.BurstWriter;
import dev.footfall.internal.capture.branches.LookAhead;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.capture.stops.Pace;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.capture.stops.ThreadStops;
import dev.footfall.internal.capture.stops.TracePermission;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Adds emulated branch samples to a recording. The kernel tracks the processes' mappings if this
 * user may open perf events, and otherwise they are read from {@code /proc} as they are met.
 */
final class EmulatedBranches implements RecordObserver {
  private static final int BRANCH_EVENT = 0;
  private static final int LOAD_EVENT = 1;

  /** Bursts wait for up to two rounds, each with its copy of a stack. */
  private static final long LONGEST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final boolean hasPerfEvents = Events.accepts(Events.dummy());

  /** The records that were made from {@code /proc}, until the recorder's thread takes them. */
  private final Queue<byte[]> descriptions = new ConcurrentLinkedQueue<>();

  private final Target target;
  private final Diagnostics diagnostics;
  private final Pace pace;
  private final ThreadStops stops;
  private final boolean hasCallers;
  private List<DeclaredEvent> declared = List.of();
  private @Nullable BurstCallers callers;
  private @Nullable BurstWriter writer;
  private @Nullable LookAhead lookAhead;
  private boolean hasRun;
  private long lastRoundEnd;

  EmulatedBranches(Target target, SamplingOptions options, Diagnostics diagnostics) {
    this.target = target;
    this.diagnostics = diagnostics;
    pace = paceFor(options);
    stops = new ThreadStops(pace, diagnostics);
    hasCallers = !CallGraph.NONE.equals(options.callGraph());
  }

  private static Pace paceFor(SamplingOptions options) {
    if (options.period() != 0) {
      return Pace.every(options.period());
    } else if (options.frequency() != SamplingOptions.USUAL_RATE) {
      return Pace.every(TimeUnit.SECONDS.toNanos(1) / options.frequency());
    }
    return options.slowdown() == SamplingOptions.DEFAULT_SLOWDOWN
        ? Pace.eventuallyWithin(options.slowdown())
        : Pace.within(options.slowdown());
  }

  List<SampledEvent> events() {
    List<SampledEvent> events = new ArrayList<>();
    events.add(
        new SampledEvent(
            "cpu-clock:u", BurstWriter.branchEvent(hasCallers).period(pace.unit()), true));
    events.add(new SampledEvent("vtable-loads", BurstWriter.loadEvent(hasCallers), true));
    if (hasPerfEvents) {
      events.add(new SampledEvent("dummy:u", Events.dummy().period(1)));
    }
    return events;
  }

  @Override
  public void opened(Counters counters) {
    declared = counters.declared();
  }

  @Override
  public void start(RecordingFile file) {
    for (int pid : target.pids()) {
      if (target instanceof Target.Running) {
        TracePermission.requireStranger(pid);
      }
      TracePermission.require(pid);
    }
    callers = hasCallers ? new BurstCallers() : null;
    writer = new BurstWriter(file.encoder(BRANCH_EVENT), file.encoder(LOAD_EVENT), callers);
    lookAhead = new LookAhead(writer, this::describe);
    if (hasPerfEvents) {
      target.pids().forEach(this::followFamily);
    }
  }

  private void followFamily(int root) {
    for (int pid : Tasks.family(root)) {
      try {
        stops.follow(pid);
      } catch (SystemCallException e) {
        // A child that only root may record has been told of when the recording's events opened.
        if (pid == root) {
          throw e;
        }
      }
    }
  }

  @Override
  public void targetRuns() {
    hasRun = true;
    stops.add(Objects.requireNonNull(lookAhead));
    if (!hasPerfEvents) {
      stops.followWithoutPerfEvents(target.pids());
    }
  }

  /** Without perf events, one thread makes all stops, and it alone calls this. */
  private void describe(StoppedThread thread) {
    if (!hasPerfEvents) {
      RecordEncoder encoder =
          new RecordEncoder(declared.get(BRANCH_EVENT), made -> descriptions.add(made.toArray()));
      Surroundings.describeProcess(thread.pid(), encoder.at(thread.time()), diagnostics);
    }
  }

  @Override
  public void sideband(PerfRecord record) {
    Objects.requireNonNull(writer).writeUntil(record.time());
    if (callers != null) {
      callers.sideband(record);
    }
  }

  @Override
  public long longestRoundNanos() {
    return LONGEST_ROUND_NANOS;
  }

  /** This round has brought every record from before the end of the last. */
  @Override
  public void endRound(ByteSink additions) {
    writeUntil(lastRoundEnd, additions);
    lastRoundEnd = System.nanoTime();
    if (callers != null) {
      callers.endRound();
    }
  }

  private void writeUntil(long time, ByteSink additions) {
    for (byte[] made = descriptions.poll(); made != null; made = descriptions.poll()) {
      sideband(new LiveRecords(declared).moveTo(Bytes.of("record", made), 0));
      additions.bytes(made);
    }
    Objects.requireNonNull(writer).writeUntil(time);
  }

  @Override
  public void finish(ByteSink additions) {
    try (BurstCallers _ = callers) {
      stops.close();
      if (hasRun) {
        writeUntil(Long.MAX_VALUE, additions);
        Objects.requireNonNull(lookAhead).report(diagnostics);
      }
    }
  }

  @Override
  public long madeUpSamples() {
    return writer == null ? 0 : writer.samples();
  }
}
