package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.WarmUp;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.unwind.FrameStepper;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows the processes of a recording that have V8. It costs nothing until one maps it. */
final class V8Watcher implements Watcher {
  private static final long SHORTEST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  /**
   * A function that first runs just before the end is gone before it can be read. A round lasts
   * this fraction of the process's age, which keeps that loss small in a run of any length.
   */
  private static final int ROUNDS_PER_AGE = 100;

  /** After a function was lost to the collector, rounds stay this short for a while. */
  private static final long HASTY_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long HASTE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final NamedFrames frames = new NamedFrames(V8Runtime.FRAMES);
  private final Engines engines = new Engines();

  /** A child that has not yet started its own program is read as its parent, whose copy it is. */
  private final IntObjectHashMap<NodeProcess> byPid = new IntObjectHashMap<>();

  private final List<NodeProcess> running = new ArrayList<>();

  /** Found ended in the last round. Their last samples may come in this one. */
  private final List<NodeProcess> ended = new ArrayList<>();

  private final WarmUp warmUp = new WarmUp();
  private boolean isUnwinding;
  private long round;
  private long lastStart;
  private long lastLoss;

  @Override
  public void expectLaunch(Invocation command) {
    warmUp.start(() -> V8Rehearsal.run(engines.readAhead(command)));
  }

  /** Does the slow first steps before sampling starts, so that the first samples do not wait. */
  @Override
  public void expectRunning(int root) {
    for (int pid : Tasks.family(root)) {
      try {
        for (ProcessMaps.Region region : ProcessMaps.read(pid).regions()) {
          MmapRecord mapping =
              new MmapRecord(
                  pid,
                  pid,
                  region.start(),
                  region.size(),
                  region.fileOffset(),
                  true,
                  region.path(),
                  null);
          Engine engine = region.isExecutable() ? engines.of(mapping, 0) : null;
          if (engine != null) {
            V8Rehearsal.run(engine);
            return;
          }
        }
      } catch (FootfallException unreadable) {
        // It is tried again once its mappings are recorded.
      }
    }
  }

  @Override
  public FrameStepper newStepper() {
    isUnwinding = true;
    return new V8Stepper(this, frames);
  }

  @Override
  public void mapped(MmapRecord mapping, long time) {
    if (!isUnwinding || !mapping.executable() || mapping.pid() <= 0) {
      return;
    }
    NodeProcess process = byPid.get(mapping.pid());
    if (process == null) {
      process = open(mapping, time);
    }
    if (process != null && process.pid == mapping.pid()) {
      process.mapped(mapping.start(), mapping.size(), mapping.fileOffset(), mapping.path());
    }
  }

  private @Nullable NodeProcess open(MmapRecord mapping, long time) {
    Engine engine = engines.of(mapping, time);
    if (engine == null) {
      return null;
    }
    String path = RecordedFile.plainPath(mapping.path());
    try {
      NodeProcess process = new NodeProcess(mapping.pid(), path, engine, CallGraph.abi(), frames);
      byPid.put(mapping.pid(), process);
      running.add(process);
      lastStart = time == 0 ? Clock.MONOTONIC.nanoseconds() : time;
      return process;
    } catch (ProcessGoneException gone) {
      return null;
    } catch (FootfallException e) {
      frames.note(
          (path + ": only native frames are shown, and no JavaScript: " + e.getMessage())
              + "; 'node --perf-prof' names compiled functions");
      return null;
    }
  }

  @Override
  public void sideband(PerfRecord record) {
    if (byPid.isEmpty()) {
      return;
    }
    if (record.type() == RecordType.COMM && CommRecord.read(record).exec()) {
      forget(CommRecord.read(record).pid());
    } else if (record.type() == RecordType.FORK || record.type() == RecordType.EXIT) {
      TaskRecord task = TaskRecord.read(record);
      if (task.pid() == task.tid()) {
        leaderChanged(task, record.type() == RecordType.FORK);
      }
    }
  }

  private void leaderChanged(TaskRecord task, boolean isNew) {
    NodeProcess process = byPid.get(task.pid());
    if (!isNew && process != null && process.pid == task.pid()) {
      process.leaderExited = true;
      return;
    }
    forget(task.pid());
    NodeProcess parent = isNew ? byPid.get(task.parentPid()) : null;
    if (parent != null) {
      byPid.put(task.pid(), parent);
    }
  }

  private void forget(int pid) {
    NodeProcess process = byPid.remove(pid);
    if (process != null && process.pid == pid) {
      close(process);
    }
  }

  private void close(NodeProcess process) {
    byPid.removeAll((int _, NodeProcess each) -> each.equals(process));
    running.remove(process);
    process.close();
  }

  @Nullable NodeProcess processOf(int pid) {
    return byPid.get(pid);
  }

  boolean mayBeBuiltin(String path, long offset) {
    return engines.mayBeBuiltin(path, offset);
  }

  long round() {
    return round;
  }

  /** A frame of a sample that was taken at this time could not be named. */
  void lost(long time) {
    lastLoss = time;
  }

  @Override
  public long longestRoundNanos() {
    if (running.isEmpty()) {
      return Long.MAX_VALUE;
    }
    long now = Clock.MONOTONIC.nanoseconds();
    long byAge = Math.max(SHORTEST_ROUND_NANOS, (now - lastStart) / ROUNDS_PER_AGE);
    return now - lastLoss < HASTE_NANOS ? Math.min(byAge, HASTY_ROUND_NANOS) : byAge;
  }

  @Override
  public void endRound(ByteSink recording) {
    warmUp.await();
    round++;
    for (NodeProcess process : ended) {
      close(process);
    }
    ended.clear();
    for (NodeProcess process : running) {
      process.namer.endRound();
      if (process.leaderExited && Tasks.hasEnded(process.pid)) {
        ended.add(process);
      }
    }
    frames.writeNew(recording);
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    frames.switchFile(ending, beginning);
  }

  @Override
  public void finish(ByteSink recording) {
    frames.writeNew(recording);
    while (!running.isEmpty()) {
      close(running.getLast());
    }
  }
}
