package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.runtime.FrameWeaver;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.cpython.Processes.Life;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.WalkedStack;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Adds Python frames to a recording. It does nothing to a process that runs no CPython. */
final class PythonWatcher implements Watcher, FrameWeaver {
  /** A new process is not stopped until its first sample has been seen. */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long FIRST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long YOUTH_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /**
   * A stop costs up to 0.2 ms in a virtual machine, so each stands for several samples. A short run
   * at the usual rate needs more of them than a service that is sampled slowly.
   */
  private static final int SAMPLES_PER_STOP = 2;

  private static final int SLOW_SAMPLES_PER_STOP = 4;
  private static final long SLOW_PERIOD = TimeUnit.MILLISECONDS.toNanos(8);
  private static final long SHORTEST_PERIOD = TimeUnit.MILLISECONDS.toNanos(1);

  /** For how many periods a snapshot waits for a sample; and for one of its own thread alone. */
  private static final int PATIENCE = 25;

  private static final int PATIENCE_FOR_OWN = 250;
  private static final int WORTH_TELLING = 20;

  private final FrameNames names = new FrameNames();
  private final Processes processes = new Processes(names.frames::note, this::forget);
  private final PythonProcess.Tally tally =
      new PythonProcess.Tally(new AtomicLong(), new AtomicLong());
  private final Diagnostics troubles = new Diagnostics();

  /** This JVM, and children that the JDK waits for: it would take a stop for their end. */
  private final Set<Integer> neverStopped = new HashSet<>();

  private boolean unwinds;
  private boolean mayStop = true;
  private @Nullable Snapshots snapshots;
  private long period;
  private int samplesPerStop;
  private long lastNewcomer = System.nanoTime() - YOUTH_NANOS;

  /** What the current sample was made of. */
  private @Nullable Snapshot standIn;

  @Override
  public FrameWeaver newWeaver() {
    unwinds = true;
    return this;
  }

  /** A script may be over in the time that loading these takes. */
  static void rehearse() {
    for (Class<?> needed :
        List.of(
            Build.class,
            Layout.class,
            Interpreter.class,
            PythonProcess.class,
            ThreadReader.class,
            ThreadStates.class,
            Pages.class,
            RawFrames.class,
            CodeReader.class,
            Code.class,
            Evaluation.class,
            PythonStack.class,
            LineTables.class,
            Snapshots.class,
            Snapshot.class,
            StandIns.class,
            Recall.class,
            Weaver.class,
            TornException.class)) {
      Class<?>[] _ = needed.getNestMembers(); // which loads them
    }
    new SourceScopes("class A:\n  def f(self): pass").qualify("f", 2);
  }

  @Override
  public void expectLaunch() {
    rehearse();
  }

  @Override
  public void expectRunning(int pid) {
    String parent = KernelFiles.field("/proc/" + pid + "/status", "PPid");
    if (Integer.toString(Host.processId()).equals(parent) || pid == Host.processId()) {
      neverStopped.add(pid);
    }
  }

  @Override
  public void expectStrangers() {
    mayStop = false;
  }

  @Override
  public void sideband(PerfRecord record) {
    int before = processes.interpreters();
    processes.accept(record);
    if (processes.interpreters() > before) {
      lastNewcomer = System.nanoTime();
    }
  }

  @Override
  public boolean isWatching() {
    return processes.interpreters() > 0;
  }

  @Override
  public long longestRoundNanos() {
    if (!unwinds || !isWatching()) {
      return Long.MAX_VALUE;
    }
    return System.nanoTime() - lastNewcomer < YOUTH_NANOS
        ? FIRST_ROUND_NANOS
        : Math.max(ROUND_NANOS, 2 * period);
  }

  @Override
  public void sampled(Sample sample) {
    Life life = processes.find(sample.pid());
    EventAttr attr = sample.event().attr();
    if (life != null
        && life.interpreter != null
        && !life.interpreter.hasGenerated()
        && isTime(attr)
        && attr.samples(SampleField.CALLCHAIN)
        && ++life.samplesWithoutFrames == 10 * WORTH_TELLING) {
      names.frames.note("stacks have no Python frames; record without --call-graph to get them");
    }
  }

  @Override
  public @Nullable Bytes complete(PerfRecord record, Sample sample) {
    standIn = null;
    EventAttr attr = sample.event().attr();
    Life life = unwinds ? processes.find(sample.pid()) : null;
    Weaver weaver = life == null ? null : weaverOf(life);
    if (life == null || weaver == null) {
      return null;
    }
    if (mayStop && !life.isMet && attr.type() != EventAttr.TYPE_TRACEPOINT) {
      beginStops(life, weaver.process, attr);
    }
    if (!isTime(attr) || !Snapshot.fits(attr)) {
      return null;
    }
    // The event wall accounts for each thread's own time.
    boolean keepsThread = attr.has(AttrBuilder.CONTEXT_SWITCH);
    StandIns standIns = weaver.process.standIns;
    standIns.forgetBefore(sample.time() - period * (keepsThread ? PATIENCE_FOR_OWN : PATIENCE));
    standIn =
        sample.cpuMode() == CpuMode.USER
            ? standIns.take(sample.tid(), sample.time(), samplesPerStop, !keepsThread)
            : standIns.causeOf(sample.tid(), sample.time(), Snapshot.registersOf(sample));
    return standIn == null ? null : standIn.inPlaceOf(record, attr);
  }

  @Override
  public boolean weaves(int pid) {
    Life life = processes.find(pid);
    return life != null && weaverOf(life) != null;
  }

  @Override
  public @Nullable StackMemory stackOf(Sample sample) {
    return standIn;
  }

  @Override
  public void weave(Sample sample, WalkedStack walked, LongConsumer chain) {
    Life life = processes.find(sample.pid());
    if (life != null && life.weaver != null) {
      life.weaver.weave(sample, standIn, walked, chain);
    }
    standIn = null;
  }

  @Override
  public void endRound(ByteSink recording) {
    if (isWatching()) {
      processes.sweep();
    }
    names.frames.writeNew(recording);
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    tellOfTornReads(ending);
    names.frames.switchFile(ending, beginning);
  }

  @Override
  public void finish(ByteSink recording) {
    if (snapshots != null) {
      snapshots.close();
    }
    processes.endAll();
    for (String trouble : troubles.texts()) {
      names.frames.note("some Python frames are unread: " + trouble);
    }
    tellOfTornReads(recording);
    names.frames.writeNew(recording);
  }

  /** The clocks, and the processor's cycles. */
  private static boolean isTime(EventAttr attr) {
    return attr.type() == EventAttr.TYPE_SOFTWARE
        ? attr.config() <= 1
        : attr.type() == EventAttr.TYPE_HARDWARE && (int) attr.config() == 0;
  }

  private @Nullable Weaver weaverOf(Life life) {
    Interpreter interpreter = life.interpreter;
    if (interpreter == null || life.isUnreadable) {
      return null;
    } else if (interpreter.writesDump) {
      forget(life);
    } else if (life.weaver == null) {
      try {
        Layout layout = interpreter.build.layout();
        PythonProcess process = new PythonProcess(life.pid, layout, interpreter.runtime(), tally);
        life.weaver = new Weaver(process, interpreter, names, mayStop);
      } catch (FootfallException e) {
        life.isUnreadable = true;
        noteUnlessEnded(life, "Python frames are missing: " + e.getMessage());
      }
    }
    return life.weaver;
  }

  private void beginStops(Life life, PythonProcess process, EventAttr attr) {
    life.isMet = true;
    if (neverStopped.contains(life.pid)) {
      names.frames.note(
          "some Python frames are unread, as a JVM cannot stop itself or a child that it started"
              + " otherwise; record it as a command, or from another process");
      return;
    }
    if (snapshots == null) {
      boolean isRate = attr.has(EventAttr.FREQ);
      long asked = isRate ? TimeUnit.SECONDS.toNanos(1) / attr.samplePeriod() : attr.samplePeriod();
      boolean isNanos = isRate || (isTime(attr) && attr.type() == EventAttr.TYPE_SOFTWARE);
      period = Math.max(SHORTEST_PERIOD, isNanos ? asked : 0);
      samplesPerStop = period < SLOW_PERIOD ? SAMPLES_PER_STOP : SLOW_SAMPLES_PER_STOP;
      period *= samplesPerStop;
      snapshots = new Snapshots(period, troubles);
    }
    try {
      snapshots.add(process, life.followedSince != Life.NEVER);
      life.followedSince = Math.min(life.followedSince, System.nanoTime());
    } catch (FootfallException e) {
      noteUnlessEnded(life, "some Python frames are unread: " + e.getMessage());
    }
  }

  private void noteUnlessEnded(Life life, String text) {
    if (!Tasks.hasEnded(life.pid)) {
      names.frames.note(text);
    }
  }

  private void forget(Life life) {
    if (life.weaver != null) {
      if (snapshots != null) {
        snapshots.remove(life.pid);
      }
      life.weaver.process.close();
      life.weaver = null;
    }
  }

  /** A few in a thousand are usual: a thread can be stopped halfway through a call. */
  private void tellOfTornReads(ByteSink recording) {
    long reads = tally.reads().getAndSet(0);
    long torn = tally.torn().getAndSet(0);
    if (torn >= WORTH_TELLING && torn * 100 >= reads) {
      names.frames.noteOnce(
          torn + " of " + reads + " reads of Python frames were torn, and were dropped", recording);
    }
  }
}
