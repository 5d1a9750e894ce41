package dev.footfall.internal.runtime.hotspot.watch;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.FreshSample;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.WarmUp;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalRecords;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.stack.JavaFrames;
import dev.footfall.internal.runtime.hotspot.stack.JavaStepper;
import dev.footfall.internal.unwind.FrameStepper;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the JVMs among the processes of a recording, and makes the records of its journal. One
 * thread shows it the records. It costs nothing until a process loads a JVM.
 */
public final class JvmWatcher implements Watcher {
  private static final long SHORTEST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /**
   * Code that first runs just before a JVM exits is gone before it can be read. A round lasts this
   * fraction of the JVM's age, which keeps that loss small in a run of any length.
   */
  private static final int ROUNDS_PER_AGE = 200;

  /** For how long rounds stay short after a JVM has freed code that samples point to. */
  private static final long HASTE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  // For how long rounds stay how short, after a thread has ended before its name was read.
  private static final long SHORT_THREADS_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long ROUND_FOR_SHORT_THREADS_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** A new carrier is found only at the end of a round, and what is read of them piles up. */
  private static final long ROUND_FOR_CARRIERS_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final IntObjectHashMap<WatchedJvm> byPid = new IntObjectHashMap<>();
  private final List<WatchedJvm> running = new ArrayList<>();
  private final Map<Integer, WatchedJvm.Opened> openedEarly = new HashMap<>();

  /** Of the JVMs above. Other threads read it. */
  private final CopyOnWriteArrayList<Carriers> carriers = new CopyOnWriteArrayList<>();

  /** Why JVMs that are no longer watched could not be read. Each file of their lives says so. */
  private final Map<ProcessHandle, String> refusals = new HashMap<>();

  private JournalRecords records = new JournalRecords();
  private final boolean mayChangeFlag;
  private JournalWriter journal = new JournalWriter(JournalWriter.Detail.ALL_CODE);

  private final WarmUp warmUp = new WarmUp();
  private long roundStart = Long.MIN_VALUE;
  private long lastStart;

  /** With {@code mayChangeFlag}, DebugNonSafepoints is on in each JVM while it is recorded. */
  public JvmWatcher(boolean mayChangeFlag) {
    this.mayChangeFlag = mayChangeFlag;
  }

  /** Gets ready for a JVM that may be gone within milliseconds, while the recording is set up. */
  @Override
  public void expectLaunch(Invocation command) {
    warmUp.start(JvmWatcher::rehearse);
  }

  /**
   * Opens the JVMs of a running process and its descendants. Call it before sampling starts: what a
   * JVM has freed before it is first read cannot be told from what it freed after a sample.
   */
  @Override
  public void expectRunning(int root) {
    for (int pid : Tasks.family(root)) {
      try {
        if (HotSpot.isJvm(ProcessMaps.read(pid))) {
          WatchedJvm.Opened opened = WatchedJvm.Opened.of(pid);
          openedEarly.put(pid, opened);
          carriers.add(opened.carriers());
          lastStart = Math.max(lastStart, Reuse.now() - ageOf(pid).toNanos());
        }
      } catch (FootfallException unreadable) {
        // It is tried again once its mappings are recorded, and the journal then gets the reason.
      }
    }
  }

  private static Duration ageOf(int pid) {
    Instant start =
        ProcessHandle.of(pid).flatMap(p -> p.info().startInstant()).orElse(Instant.EPOCH);
    return Duration.between(start, Instant.now());
  }

  /** Reads the JVM that this runs in, so that the classes for that are loaded and compiled. */
  public static void rehearse() {
    int pid = Host.processId();
    try (HotSpot own = HotSpot.open(pid)) {
      new CodeKeeper(pid, 0, own, new JournalWriter(JournalWriter.Detail.NAMES), true).keepSome();
      own.threads().read(Set.copyOf(Tasks.threads(pid)));
      JavaFrames.rehearse(Sighting.PORT);
    } catch (FootfallException unreadable) {
      // The recorded JVM may be of another kind, and says for itself what is wrong with it.
    }
  }

  /** Whether a JVM is running. Its code can be copied only if samples come promptly. */
  @Override
  public boolean isWatching() {
    return !byPid.isEmpty();
  }

  /** How soon the next samples are needed. */
  @Override
  public long longestRoundNanos() {
    if (!isWatching()) {
      return Long.MAX_VALUE;
    }
    long now = Reuse.now();
    long round = (now - lastStart) / ROUNDS_PER_AGE;
    for (WatchedJvm jvm : running) {
      if (jvm.lastLoss() > now - HASTE_NANOS) {
        return SHORTEST_ROUND_NANOS;
      }
      if (jvm.threads.lastMiss() > now - SHORT_THREADS_NANOS) {
        round = Math.min(round, ROUND_FOR_SHORT_THREADS_NANOS);
      }
      if (jvm.carriers.wantsGlances()) {
        round = Math.min(round, ROUND_FOR_CARRIERS_NANOS);
      }
    }
    return Math.max(SHORTEST_ROUND_NANOS, round);
  }

  @Override
  public boolean wantsGlances() {
    for (Carriers ofJvm : carriers) {
      if (ofJvm.wantsGlances()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void glanceAt(FreshSample sample) {
    for (Carriers ofJvm : carriers) {
      ofJvm.glanceAt(sample.tid());
    }
  }

  @Override
  public void mapped(MmapRecord mapping, long time) {
    if (!mapping.executable() || !HotSpot.isJvmLibrary(mapping.path())) {
      return;
    }
    WatchedJvm before = byPid.get(mapping.pid());
    if (before != null
        && before.libraryAddress == mapping.start()
        && before.endedAt() == Long.MAX_VALUE) {
      return;
    }
    if (before != null) {
      forget(before);
    }
    WatchedJvm jvm =
        new WatchedJvm(mapping, time, mayChangeFlag, openedEarly.remove(mapping.pid()), journal);
    byPid.put(mapping.pid(), jvm);
    running.add(jvm);
    carriers.addIfAbsent(jvm.carriers);
    lastStart = Math.max(lastStart, time);
  }

  @Override
  public void sideband(PerfRecord record) {
    int type = record.type();
    if (type == RecordType.COMM) {
      CommRecord comm = CommRecord.read(record);
      withThreadsOf(comm.pid(), threads -> threads.renamed(comm.tid(), comm.name(), record.time()));
    } else if (type == RecordType.FORK) {
      TaskRecord task = TaskRecord.read(record);
      withThreadsOf(task.pid(), threads -> threads.born(task.tid(), record.time()));
    } else if (type == RecordType.EXIT) {
      TaskRecord task = TaskRecord.read(record);
      withThreadsOf(task.pid(), threads -> threads.ended(task.tid()));
    }
  }

  private void withThreadsOf(int pid, Consumer<ThreadNamer> action) {
    WatchedJvm jvm = byPid.get(pid);
    if (jvm != null) {
      action.accept(jvm.threads);
    }
  }

  /** The record of a sample with more of its stack than the kernel could copy, or null. */
  @Override
  public @Nullable Bytes complete(PerfRecord record, Sample sample) {
    WatchedJvm jvm = byPid.get(sample.pid());
    if (jvm == null) {
      return null;
    }
    jvm.threads.sampled(sample.tid(), sample.time());
    return jvm.holes.complete(record, sample);
  }

  @Override
  public void sampled(Sample sample) {
    WatchedJvm jvm = byPid.get(sample.pid());
    if (jvm != null) {
      jvm.add(sample);
    }
  }

  /** Chains need no machine code to be read, so the journal then has little but names. */
  @Override
  public FrameStepper newStepper() {
    journal = new JournalWriter(JournalWriter.Detail.NAMES);
    return new JavaStepper(new WatchedCode(byPid), Sighting.ABI);
  }

  @Override
  public void endRound(ByteSink recording) {
    warmUp.await();
    for (int i = running.size() - 1; i >= 0; i--) {
      WatchedJvm jvm = running.get(i);
      if (jvm.endedAt() < roundStart) {
        forget(jvm);
      } else {
        jvm.endRound(roundStart);
      }
    }
    records.wrap(journal.take(), recording);
    roundStart = Reuse.now();
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    running.forEach(jvm -> jvm.threads.flush());
    records.wrap(journal.take(), ending);
    journal.beginFile();
    running.forEach(jvm -> jvm.threads.beginFile());
    running.forEach(WatchedJvm::lookAgain);
    running.forEach(this::rememberRefusal);
    dropRefusalsOfEnded();
    refusals.values().forEach(journal::refusal);
    records = new JournalRecords();
  }

  /** Leaves every JVM as it was found. */
  @Override
  public void finish(ByteSink recording) {
    try {
      endRound(recording);
      running.forEach(jvm -> jvm.threads.flush());
      records.wrap(journal.take(), recording);
    } finally {
      List.copyOf(running).forEach(this::forget);
      openedEarly.values().forEach(opened -> opened.jvm().close());
    }
  }

  private void rememberRefusal(WatchedJvm jvm) {
    String reason = jvm.refusal();
    if (reason != null) {
      dropRefusalsOfEnded();
      ProcessHandle.of(jvm.pid).ifPresent(process -> refusals.put(process, reason));
    }
  }

  private void dropRefusalsOfEnded() {
    refusals.keySet().removeIf(process -> !process.isAlive());
  }

  private void forget(WatchedJvm jvm) {
    rememberRefusal(jvm);
    jvm.threads.flush();
    running.remove(jvm);
    carriers.remove(jvm.carriers);
    byPid.remove(jvm.pid);
    jvm.close();
  }
}
