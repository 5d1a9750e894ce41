package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.Attachment;
import dev.footfall.internal.capture.events.Counter;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.capture.events.Ring;
import dev.footfall.internal.capture.events.RingSizes;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.ScopeEvents;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Ending;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.RaisedPriority;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One recording of a target: {@link #start} it, and then {@link #run} it to its end. */
public final class Recorder {
  /**
   * How much is lost at most if the recorder is killed. A round has a cost of its own, so the
   * rounds of a long recording grow to the longest.
   */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long LONGEST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Rounds this short are asked for because what samples point to will soon be gone. */
  private static final long URGENT_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final int ROUNDS_PER_AGE = 50;

  private static final long REPAIR_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Target target;
  private final Destination destination;
  private final Diagnostics diagnostics;
  private final Counters counters;
  private final RecordingFile file;
  private final List<RecordObserver> observers;
  private final Intake intake;
  private final @Nullable ScopeIntake scope;

  /** Where the rings' records go. */
  private final ObjLongConsumer<Bytes> entrance;

  private final Ending ending;
  private final Losses losses;
  private final long start = System.nanoTime();
  private long repairedLosses;
  private long lastRepair = System.nanoTime() - REPAIR_NANOS;

  private Recorder(
      Target target,
      @Nullable Scope wide,
      Counters counters,
      Destination destination,
      List<RecordObserver> observers,
      Diagnostics diagnostics) {
    this.target = target;
    this.counters = counters;
    this.destination = destination;
    this.diagnostics = diagnostics;
    file = new RecordingFile(destination, counters.declared(), diagnostics);
    List<RecordObserver> all = new ArrayList<>(observers);
    all.add(new FileObserver(diagnostics));
    all.add(new ClockLeadCollector(file.features()));
    this.observers = List.copyOf(all);
    intake = new Intake(counters.declared(), file, all);
    scope = wide == null ? null : new ScopeIntake(wide, target, counters.declared(), intake);
    entrance = scope == null ? intake : scope;
    ending = new Ending(target.pids());
    losses = new Losses(counters.declared().getFirst().attr().toAttr(), diagnostics);
  }

  /**
   * Opens the events and the file, and releases a {@link Child}. After a failure the child has not
   * run, and an older recording is in its place.
   */
  public static Recorder start(
      Target target,
      List<SampledEvent> events,
      Destination destination,
      List<RecordObserver> observers,
      Diagnostics diagnostics) {
    return start(target, null, events, destination, observers, diagnostics);
  }

  /** With a {@code scope}, that is what is recorded, for as long as the target runs. */
  static Recorder start(
      Target target,
      @Nullable Scope scope,
      List<SampledEvent> events,
      Destination destination,
      List<RecordObserver> observers,
      Diagnostics diagnostics) {
    Counters counters = null;
    Recorder recorder = null;
    try {
      int pages = destination.ringPages();
      int usual = scope == null ? RingSizes.fitting(events) : ScopeEvents.ringSizeFor(events);
      int ringSize = pages == 0 ? usual : pages * Ring.PAGE_SIZE;
      counters =
          scope == null
              ? Attachment.open(target, events, ringSize, diagnostics)
              : ScopeEvents.open(scope, events, ringSize, diagnostics);
      recorder = new Recorder(target, scope, counters, destination, observers, diagnostics);
      recorder.begin();
      return recorder;
    } catch (RuntimeException e) {
      if (target instanceof Child child) {
        child.abandon();
      }
      if (recorder != null) {
        recorder.release();
        recorder.file.discard();
      } else if (counters != null) {
        counters.close();
      }
      throw e;
    }
  }

  private void begin() {
    Surroundings.describeMachine(file.features(), destination.commandLine());
    for (RecordObserver observer : observers) {
      observer.opened(counters);
      observer.start(file);
    }
    if (samplesKernel()) {
      Surroundings.describeKernel(intake.encoder());
      if (scope != null) {
        Surroundings.describeBpfPrograms(intake.encoder());
      }
    }
    if (scope != null || target instanceof Target.Running) {
      describeProcesses(0);
    }
    intake.endRound();
    if (scope != null) {
      counters.beginSampling();
    }
    if (target instanceof Child child) {
      child.release();
    }
    observers.forEach(RecordObserver::targetRuns);
  }

  private void describeProcesses(long time) {
    if (scope != null) {
      scope.describeProcesses(time);
    } else {
      Surroundings.describeFamilies(target.pids(), intake.encoder().at(time), diagnostics);
    }
  }

  private boolean samplesKernel() {
    for (DeclaredEvent event : counters.declared()) {
      if (!event.attr().toAttr().has(EventAttr.EXCLUDE_KERNEL)) {
        return true;
      }
    }
    return false;
  }

  public Target target() {
    return target;
  }

  /** Has {@link #run} end after a delay, unless it ends sooner. Any thread may call it. */
  public void stopAfter(Duration delay) {
    ending.stopAfter(delay, Outcome.Reason.STOPPED);
    file.hurry();
  }

  /**
   * Records until the target ends, the time is up or it is stopped, and finishes the file. The
   * target is left as it is, also after a failure, when the file has the records up to then.
   */
  public Outcome run() {
    Outcome.Reason reason;
    List<Long> counts;
    List<Path> files;
    try {
      try (RaisedPriority priority = new RaisedPriority()) {
        reason = recordRounds(priority);
        counts = finish();
        tellOfGaps(counts);
      } finally {
        release();
      }
    } finally {
      files = file.close();
    }
    long shed = file.shedSamples();
    losses.inStream(shed, intake.samples);
    return new Outcome(reason, intake.samples - shed, intake.lost + shed, counts, files);
  }

  private Outcome.Reason recordRounds(RaisedPriority priority) {
    if (destination.duration() != null) {
      ending.stopAfter(destination.duration(), Outcome.Reason.TIME_IS_UP);
    }
    PollSet poll = new PollSet(1 + Ending.SLOTS);
    poll.set(0, counters.call());
    Outcome.Reason reason = null;
    while (reason == null) {
      long wanted = Math.min(intake.longestRoundNanos(), counters.longestRoundNanos());
      priority.setRaised(wanted <= URGENT_ROUND_NANOS);
      reason = ending.await(poll, 1, Math.min(usualRoundNanos(), wanted));
      if (reason == null) {
        counters.drain(entrance);
        repairLostMappings();
        coverNewCpus();
        if (scope != null) {
          scope.endRound();
        }
        intake.endRound();
        if (file.isSwitchDue()) {
          switchFile();
        }
      } else if (intake.recordsWall()) {
        // A thread that has blocked since the last round can be read only while events still run.
        counters.drain(entrance);
        intake.endRound();
      }
    }
    return reason;
  }

  /** What the processes have mapped on such a CPU is described as of before its first sample. */
  private void coverNewCpus() {
    long before = System.nanoTime();
    if (counters.coverNewCpus(diagnostics)) {
      describeProcesses(before);
    }
  }

  private long usualRoundNanos() {
    long span = counters.callsForNewPrograms() ? System.nanoTime() - start : 0;
    Duration switchTime = destination.storage().switchTime();
    if (switchTime != null) {
      span = Math.min(span, TimeUnit.NANOSECONDS.convert(switchTime));
    }
    return Math.clamp(span / ROUNDS_PER_AGE, ROUND_NANOS, LONGEST_ROUND_NANOS);
  }

  /** A lost mapping would cost every later sample in its code, so the processes are read anew. */
  private void repairLostMappings() {
    long lost = counters.lostTracking() + (counters.copiesCrowdTracking() ? intake.lost : 0);
    if (lost > repairedLosses && System.nanoTime() - lastRepair >= REPAIR_NANOS) {
      repairedLosses = lost;
      lastRepair = System.nanoTime();
      describeProcesses(lastRepair);
    }
  }

  private void switchFile() {
    ByteSink last = new ByteSink();
    ByteSink first = new ByteSink();
    for (RecordObserver observer : observers) {
      observer.switchFile(last, first);
    }
    file.write(last);
    file.switchFile(first);
    if (scope != null) {
      scope.beginFile();
    }
  }

  /** Returns how often each event happened. */
  private List<Long> finish() {
    List<Long> counts = new ArrayList<>();
    long lost = 0;
    for (Counter.Totals totals : counters.stop()) {
      counts.add(totals.events());
      lost += totals.lost();
    }
    counters.drain(entrance);
    if (scope != null) {
      scope.findNewModules();
    }
    intake.recordUntoldLosses(lost, Clock.MONOTONIC.nanoseconds());
    intake.dismissObservers();
    intake.writeAdditions();
    return List.copyOf(counts);
  }

  private void release() {
    try (Counters _ = counters;
        Ending _ = ending) {
      intake.dismissObservers();
    }
  }

  private void tellOfGaps(List<Long> counts) {
    Diagnostics unsampled = intake.recordsWall() ? new Diagnostics() : diagnostics;
    counters.tellOfUnsampledTime(counts, intake.lost, unsampled);
    if (intake.recordsWall()) {
      // That event shows the time all the same, in a frame of its own.
      unsampled.texts().forEach(diagnostics::note);
    }
    long all = intake.samples + intake.lost;
    losses.inRings(intake.lost - counters.shed(), all);
    losses.inBacklog(counters.shed(), all);
    losses.ofTracking(counters.lostTracking());
    losses.ofThrottling(intake.throttles);
    if (scope != null) {
      scope.tellOfGaps(diagnostics);
    }
  }
}
