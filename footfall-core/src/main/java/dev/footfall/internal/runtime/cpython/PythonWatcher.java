package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.FreshSample;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.runtime.FrameWeaver;
import dev.footfall.internal.runtime.WarmUp;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.cpython.Processes.Life;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.WalkedStack;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Adds Python frames to a recording. It does nothing to a process that runs no CPython. */
final class PythonWatcher implements Watcher, FrameWeaver {
  /** A sample with no glance gets its frames from code that must still be there. */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  // A process gets no glance before the recorder has heard of it. One often starts another.
  private static final long FIRST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long YOUTH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** How many samples of any process get a glance, after the last of a Python's time. */
  private static final int GLANCES_PER_NEED = 1000;

  private static final int SAMPLES_WORTH_TELLING = 200;

  private final FrameNames names = new FrameNames();
  private final Processes processes = new Processes(names.frames::note, this::meet, this::forget);
  private final Fallback fallback = new Fallback(processes, names.frames);

  /** By their ids, for the threads that glance. */
  private final Map<Integer, PythonProcess> opened = new ConcurrentHashMap<>();

  private final AtomicInteger glancesLeft = new AtomicInteger();
  private final WarmUp warmUp = new WarmUp();
  private boolean unwinds;
  private long lastNewcomer = System.nanoTime() - YOUTH_NANOS;

  /** Set while the processes are described that ran before the recording, and are mostly idle. */
  private boolean isOfStranger;

  private boolean hasStrangers;

  // The current sample's frames, or else what it was made of.
  private @Nullable PythonStack glanced;
  private @Nullable Snapshot standIn;

  @Override
  public FrameWeaver newWeaver() {
    unwinds = true;
    return this;
  }

  /** A script may be over in the time that loading these takes. */
  static void rehearse() {
    WarmUp.load(
        MethodHandles.lookup(),
        Build.class,
        GlancedStacks.class,
        RawFrames.class,
        CodeObjectReader.class,
        Code.class,
        EvaluatorCall.class,
        PythonStack.class,
        LineTables.class,
        Recall.class,
        OuterFrames.class,
        FrameNames.class,
        FreshSample.class);
    PythonLayout layout = PythonLayout.of(PythonLayout.OLDEST, Bytes.EMPTY);
    Build.Range nowhere = new Build.Range(0, 0);
    LoadedBuild build = new LoadedBuild(new Build(layout, 0, nowhere, nowhere, 0), 0);
    try (PythonProcess own = new PythonProcess(Host.processId(), layout, 0)) {
      FrameNames unused = new FrameNames();
      unused.unread();
      new Weaver(own, build, unused).process.readRunning(own.pid, 0);
    } catch (FootfallException unreadable) {
      // The recorded process says for itself what is wrong with it.
    }
    new SourceScopes("class A:\n  def f(self): pass").qualify("f", 2);
  }

  @Override
  public void expectLaunch(Invocation command) {
    warmUp.start(() -> {
      processes.readAhead(command);
      rehearse();
    });
    expectNewcomer();
  }

  @Override
  public void expectRunning(int pid) {
    fallback.expectRunning(pid);
    Tasks.family(pid).forEach(processes::examineRunning);
    if (isWatching()) {
      rehearse();
    }
  }

  @Override
  public void expectStrangers() {
    hasStrangers = true;
    fallback.forbidStops();
  }

  @Override
  public void sideband(PerfRecord record) {
    isOfStranger = hasStrangers && record.time() == 0;
    processes.accept(record);
  }

  private void meet(Life life) {
    expectNewcomer();
    try {
      if (!isOfStranger) {
        open(life);
      }
    } catch (FootfallException goneOrForbidden) {
      // It is tried again, and the user told, if it has a sample.
    }
  }

  private void expectNewcomer() {
    lastNewcomer = System.nanoTime();
    glancesLeft.set(GLANCES_PER_NEED);
  }

  @Override
  public boolean isWatching() {
    return processes.interpreters() > 0;
  }

  @Override
  public long longestRoundNanos() {
    if (unwinds && System.nanoTime() - lastNewcomer < YOUTH_NANOS) {
      return FIRST_ROUND_NANOS;
    }
    return unwinds && isWatching() ? ROUND_NANOS : Long.MAX_VALUE;
  }

  @Override
  public boolean wantsGlances() {
    return unwinds && glancesLeft.get() > 0;
  }

  @Override
  public void glanceAt(FreshSample sample) {
    glancesLeft.decrementAndGet();
    PythonProcess process = opened.get(sample.pid());
    if (process != null) {
      process.glanced.glanceAt(sample);
    }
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
        && ++life.samplesWithoutFrames == SAMPLES_WORTH_TELLING) {
      names.frames.note("stacks have no Python frames; record without --call-graph to get them");
    }
  }

  @Override
  public @Nullable Bytes complete(PerfRecord record, Sample sample) {
    glanced = null;
    standIn = null;
    Life life = unwinds ? processes.find(sample.pid()) : null;
    Weaver weaver = life == null ? null : weaverOf(life);
    if (life == null || weaver == null) {
      return null;
    }
    EventAttr attr = sample.event().attr();
    if (isTime(attr)) {
      glancesLeft.set(GLANCES_PER_NEED);
    }
    glanced = weaver.process.glanced.take(sample.tid(), sample.time());
    standIn = glanced != null ? null : fallback.standInFor(sample, life, weaver.process);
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
      Weaver weaver = life.weaver;
      weaver.weave(sample, glanced, standIn, walked, chain);
      if (weaver.wasInPython()
          && !Weaver.isOfBlockedThread(sample)
          && sample.time() > weaver.process.openedAt) {
        fallback.count(glanced == null);
      }
    }
    glanced = null;
    standIn = null;
  }

  @Override
  public void endRound(ByteSink recording) {
    warmUp.await();
    if (isWatching()) {
      processes.sweep();
    }
    names.frames.writeNew(recording);
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    fallback.tellOfTornReads(ending);
    names.frames.switchFile(ending, beginning);
  }

  @Override
  public void finish(ByteSink recording) {
    fallback.close();
    processes.endAll();
    fallback.tellOfTornReads(recording);
    names.frames.writeNew(recording);
  }

  /** The clocks, and the processor's cycles. */
  static boolean isTime(EventAttr attr) {
    return attr.type() == EventAttr.TYPE_SOFTWARE
        ? attr.config() <= 1
        : attr.type() == EventAttr.TYPE_HARDWARE && (int) attr.config() == 0;
  }

  private @Nullable Weaver weaverOf(Life life) {
    if (life.interpreter != null && life.interpreter.writesDump) {
      forget(life);
    } else if (life.weaver == null && !life.isUnreadable) {
      try {
        open(life);
      } catch (FootfallException e) {
        life.isUnreadable = true;
        if (!Tasks.hasEnded(life.pid)) {
          names.frames.note("Python frames are missing: " + e.getMessage());
        }
      }
    }
    return life.weaver;
  }

  private void open(Life life) {
    LoadedBuild interpreter = Objects.requireNonNull(life.interpreter);
    PythonProcess process =
        new PythonProcess(life.pid, interpreter.build.layout(), interpreter.runtime());
    opened.put(life.pid, process);
    life.weaver = new Weaver(process, interpreter, names);
  }

  private void forget(Life life) {
    if (life.weaver != null) {
      fallback.forget(life.pid);
      opened.remove(life.pid);
      life.weaver.process.close();
      life.weaver = null;
    }
  }
}
