package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.cpython.Processes.Life;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Has threads stopped for as long as many samples lack a glance, as where the scheduler does not
 * let an ordinary user's thread take the CPU. A stop then stands in for several of those samples.
 */
final class Fallback implements AutoCloseable {
  // The shares of recent samples with no glance at which stops begin, and end.
  private static final double MANY_MISSES = 0.2;
  private static final double FEW_MISSES = 0.03;

  // That share is of about so many samples. At first it is as if a few had had their glance.
  private static final int REMEMBERED_SAMPLES = 256;
  private static final int ASSUMED_HITS = 16;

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
  private static final int TORN_WORTH_TELLING = 20;

  private final Processes processes;
  private final NamedFrames frames;

  /** This JVM, and children that the JDK waits for: it would take a stop for their end. */
  private final Set<Integer> neverStopped = new HashSet<>();

  private final Snapshots.Tally tally = new Snapshots.Tally(new AtomicLong(), new AtomicLong());
  private final Diagnostics troubles = new Diagnostics();
  private boolean mayStop = true;
  private int samples = ASSUMED_HITS;
  private double missedShare;
  private @Nullable Snapshots snapshots;
  private long period;
  private int samplesPerStop;

  Fallback(Processes processes, NamedFrames frames) {
    this.processes = processes;
    this.frames = frames;
  }

  void expectRunning(int pid) {
    String parent = KernelFiles.field("/proc/" + pid + "/status", "PPid");
    if (Integer.toString(Host.processId()).equals(parent) || pid == Host.processId()) {
      neverStopped.add(pid);
    }
  }

  void forbidStops() {
    mayStop = false;
  }

  /** Tells of a sample in Python code that could have had a glance. */
  void count(boolean wasMissed) {
    samples = Math.min(samples + 1, REMEMBERED_SAMPLES);
    missedShare += ((wasMissed ? 1 : 0) - missedShare) / samples;
    if (missedShare < FEW_MISSES) {
      close();
    }
  }

  /** The stop that is to take the place of a sample with no glance, or null. */
  @Nullable Snapshot standInFor(Sample sample, Life life, PythonProcess process) {
    EventAttr attr = sample.event().attr();
    boolean isNeeded = snapshots != null || missedShare > MANY_MISSES;
    if (isNeeded && mayStop && !life.hasStops && attr.type() != EventAttr.TYPE_TRACEPOINT) {
      beginStops(life, process, attr);
    }
    if (!PythonWatcher.isTime(attr) || !Snapshot.fits(attr)) {
      return null;
    }
    // The event wall accounts for each thread's own time.
    boolean keepsThread = attr.has(AttrBuilder.CONTEXT_SWITCH);
    StandIns standIns = process.standIns;
    standIns.forgetBefore(sample.time() - period * (keepsThread ? PATIENCE_FOR_OWN : PATIENCE));
    return sample.cpuMode() == CpuMode.USER
        ? standIns.take(sample.tid(), sample.time(), samplesPerStop, !keepsThread)
        : standIns.causeOf(sample.tid(), sample.time(), Snapshot.registersOf(sample));
  }

  private void beginStops(Life life, PythonProcess process, EventAttr attr) {
    life.hasStops = true;
    if (neverStopped.contains(life.pid)) {
      frames.note(
          "some Python frames are unread, as a JVM cannot stop itself or a child that it started"
              + " otherwise; record it as a command, or from another process");
      return;
    }
    if (snapshots == null) {
      boolean isRate = attr.has(EventAttr.FREQ);
      long asked = isRate ? TimeUnit.SECONDS.toNanos(1) / attr.samplePeriod() : attr.samplePeriod();
      boolean isNanos =
          isRate || (PythonWatcher.isTime(attr) && attr.type() == EventAttr.TYPE_SOFTWARE);
      period = Math.max(SHORTEST_PERIOD, isNanos ? asked : 0);
      samplesPerStop = period < SLOW_PERIOD ? SAMPLES_PER_STOP : SLOW_SAMPLES_PER_STOP;
      period *= samplesPerStop;
      snapshots = new Snapshots(period, tally, troubles);
    }
    try {
      snapshots.add(process, life.followedSince != Life.NEVER);
      life.followedSince = Math.min(life.followedSince, System.nanoTime());
    } catch (FootfallException e) {
      if (!Tasks.hasEnded(life.pid)) {
        frames.note("some Python frames are unread: " + e.getMessage());
      }
    }
  }

  void forget(int pid) {
    if (snapshots != null) {
      snapshots.remove(pid);
    }
  }

  /** A few in a thousand are usual: a thread can be stopped halfway through a call. */
  void tellOfTornReads(ByteSink recording) {
    long reads = tally.reads().getAndSet(0);
    long torn = tally.torn().getAndSet(0);
    if (torn >= TORN_WORTH_TELLING && torn * 100 >= reads) {
      frames.noteOnce(
          torn + " of " + reads + " reads of Python frames were torn, and were dropped", recording);
    }
  }

  /** Ends the stops. They begin again if they are needed. */
  @Override
  public void close() {
    if (snapshots != null) {
      snapshots.close();
      snapshots = null;
      processes.forgetStops();
      troubles.texts().forEach(trouble -> frames.note("some Python frames are unread: " + trouble));
    }
  }
}
