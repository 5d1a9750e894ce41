package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.events.Attachment;
import dev.footfall.internal.capture.events.Counter;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.capture.events.Ring;
import dev.footfall.internal.capture.events.RingSizes;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Ending;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One recording of a target: {@link #start} it, and then {@link #run} it to its end. */
public final class Recorder {
  /** How much is lost at most if the recorder is killed. */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long OBSERVED_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final int SMALL_COPY = 8192;

  private final Target target;
  private final Destination destination;
  private final Diagnostics diagnostics;
  private final Counters counters;
  private final RecordingFile file;
  private final List<RecordObserver> observers;
  private final Intake intake;
  private final Ending ending;

  private Recorder(
      Target target,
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
    ending = new Ending(target.pids());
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
    Counters counters = null;
    Recorder recorder = null;
    try {
      int pages = destination.ringPages();
      int ringSize = pages == 0 ? RingSizes.fitting(events) : pages * Ring.PAGE_SIZE;
      counters = Attachment.open(target, events, ringSize, diagnostics);
      recorder = new Recorder(target, counters, destination, observers, diagnostics);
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
      observer.start(file);
    }
    if (samplesKernel()) {
      Surroundings.describeKernel(intake.encoder());
    }
    if (target instanceof Target.Running) {
      Surroundings.describeFamilies(target.pids(), intake.encoder(), diagnostics);
    }
    intake.endRound();
    if (target instanceof Child child) {
      child.release();
    }
    observers.forEach(RecordObserver::targetRuns);
  }

  private boolean samplesKernel() {
    for (DeclaredEvent event : counters.declared()) {
      if (!event.attr().toAttr().has(EventAttr.EXCLUDE_KERNEL)) {
        return true;
      }
    }
    return false;
  }

  private boolean isTracing() {
    return counters.declared().getFirst().attr().toAttr().type() == EventAttr.TYPE_TRACEPOINT;
  }

  private boolean copiesMuchStack() {
    return counters.declared().getFirst().attr().toAttr().userStackSize() > SMALL_COPY;
  }

  private String slowerRate() {
    return counters.declared().getFirst().attr().toAttr().has(EventAttr.FREQ)
        ? "lower -F"
        : "raise -c";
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
      try {
        reason = recordRounds();
        counts = finish();
        tellOfGaps(counts);
      } finally {
        release();
      }
    } finally {
      files = file.close();
    }
    long shed = file.shedSamples();
    if (shed > 0) {
      diagnostics.warn(
          ("lost " + Text.count(shed, "sample") + " (" + Text.percent(shed, intake.samples))
              + ") because the reader of standard output was too slow; record to a file, or "
              + slowerRate());
    }
    return new Outcome(reason, intake.samples - shed, intake.lost + shed, counts, files);
  }

  private Outcome.Reason recordRounds() {
    if (destination.duration() != null) {
      ending.stopAfter(destination.duration(), Outcome.Reason.TIME_IS_UP);
    }
    PollSet poll = new PollSet(counters.ringCount() + Ending.SLOTS);
    Outcome.Reason reason = null;
    while (reason == null) {
      long usual = intake.beginRound() ? OBSERVED_ROUND_NANOS : ROUND_NANOS;
      long round =
          Math.min(usual, Math.min(intake.longestRoundNanos(), counters.longestRoundNanos()));
      counters.watch(poll);
      reason = ending.await(poll, counters.ringCount(), round);
      if (reason == null) {
        counters.drain(intake);
        intake.endRound();
        if (file.isSwitchDue()) {
          switchFile();
        }
      }
    }
    return reason;
  }

  private void switchFile() {
    ByteSink last = new ByteSink();
    ByteSink first = new ByteSink();
    for (RecordObserver observer : observers) {
      observer.switchFile(last, first);
    }
    file.write(last);
    file.switchFile(first);
  }

  /** Returns how often each event happened. */
  private List<Long> finish() {
    List<Long> counts = new ArrayList<>();
    long lost = 0;
    for (Counter.Totals totals : counters.stop()) {
      counts.add(totals.events());
      lost += totals.lost();
    }
    counters.drain(intake);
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
    counters.tellOfUnsampledTime(counts, intake.lost, diagnostics);
    if (intake.lost > 0) {
      long all = intake.samples + intake.lost;
      diagnostics.warn(
          ("lost " + Text.count(intake.lost, "sample"))
              + (" (" + Text.percent(intake.lost, all) + ") because the rings were full;")
              + (isTracing() ? " trace less, " : " " + slowerRate() + ", ")
              + (copiesMuchStack() ? "copy less with --call-graph dwarf," + SMALL_COPY + ", " : "")
              + "or raise -m and `ulimit -l`");
    }
    if (intake.throttles > 0) {
      diagnostics.warn(
          ("the kernel paused sampling " + Text.count(intake.throttles, "time"))
              + "; "
              + slowerRate()
              + ", or raise kernel.perf_event_max_sample_rate");
    }
  }
}
