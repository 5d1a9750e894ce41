package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.branches.BurstWriter;
import dev.footfall.internal.capture.branches.LookAhead;
import dev.footfall.internal.capture.branches.Pace;
import dev.footfall.internal.capture.branches.TracePermission;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.RecordEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds emulated branch samples to a recording. The kernel tracks the processes' mappings if this
 * user may open perf events, and otherwise they are read from {@code /proc} as they are met.
 */
final class EmulatedBranches implements RecordObserver {
  private static final int BRANCH_EVENT = 0;
  private static final int LOAD_EVENT = 1;

  private final boolean hasPerfEvents = Events.accepts(Events.dummy());
  private final Target target;
  private final Pace pace;
  private final Diagnostics diagnostics;
  private @Nullable LookAhead prepared;
  private @Nullable LookAhead running;
  private long samples;

  EmulatedBranches(Target target, SamplingOptions options, Diagnostics diagnostics) {
    this.target = target;
    this.diagnostics = diagnostics;
    if (options.period() != 0) {
      pace = Pace.every(options.period());
    } else if (options.frequency() != SamplingOptions.USUAL_RATE) {
      pace = Pace.every(TimeUnit.SECONDS.toNanos(1) / options.frequency());
    } else {
      pace = Pace.within(options.slowdown());
    }
  }

  List<SampledEvent> events() {
    List<SampledEvent> events = new ArrayList<>();
    events.add(new SampledEvent("cpu-clock:u", BurstWriter.branchEvent(), true));
    events.add(new SampledEvent("vtable-loads", BurstWriter.loadEvent(), true));
    if (hasPerfEvents) {
      events.add(new SampledEvent("dummy:u", Events.dummy().period(1)));
    }
    return events;
  }

  @Override
  public void start(RecordingFile file) {
    for (int pid : target.pids()) {
      if (target instanceof Target.Running) {
        TracePermission.requireStranger(pid);
      }
      TracePermission.require(pid);
    }
    RecordEncoder branches = file.encoder(BRANCH_EVENT);
    IntConsumer describe =
        pid -> {
          if (!hasPerfEvents) {
            Surroundings.describeProcess(pid, branches.at(System.nanoTime()), diagnostics);
          }
        };
    BurstWriter writer = new BurstWriter(branches, file.encoder(LOAD_EVENT));
    prepared = new LookAhead(target.pids(), pace, hasPerfEvents, writer, describe, diagnostics);
  }

  @Override
  public void targetRuns() {
    running = prepared;
    if (running != null) {
      running.start();
    }
  }

  @Override
  public void finish(ByteSink additions) {
    if (running != null) {
      samples = running.stop();
    }
  }

  @Override
  public long madeUpSamples() {
    return samples;
  }
}
