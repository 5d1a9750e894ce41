package dev.footfall.internal.hotspot.watch;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.hotspot.journal.JournalRecords;
import dev.footfall.internal.hotspot.journal.JournalWriter;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TaskRecord;
import org.jspecify.annotations.Nullable;

/**
 * Follows the JVMs among the processes of a recording, and makes the records of its journal. One
 * thread shows it the records. It costs nothing until a process loads a JVM.
 */
public final class JvmWatcher {
  private final IntObjectHashMap<WatchedJvm> byPid = new IntObjectHashMap<>();
  private final JournalRecords records = new JournalRecords();
  private @Nullable Copier copier;
  private boolean mayChangeFlag;
  private boolean expecting;

  /** Has DebugNonSafepoints turned on in each JVM that is found, and off again at the end. */
  public void setDebugNonSafepoints() {
    mayChangeFlag = true;
  }

  /** Gets ready for a JVM that is about to start, and that may be gone within milliseconds. */
  public void expectJvm() {
    expecting = true;
    rehearse();
  }

  /** Reads the JVM that this runs in, so that the classes for that are loaded and compiled. */
  public static void rehearse() {
    int pid = Host.processId();
    try (HotSpot own = HotSpot.open(pid)) {
      new CodeKeeper(pid, 0, own, new JournalWriter()).keepSome();
    } catch (FootfallException unreadable) {
      // The recorded JVM may be of another kind, and says for itself what is wrong with it.
    }
  }

  /** Whether a JVM is running. Its code can be copied only if samples come promptly. */
  public boolean isWatching() {
    return expecting || !byPid.isEmpty();
  }

  public void mapped(MmapRecord mapping, long time) {
    if (!mapping.executable() || !HotSpot.isJvmLibrary(mapping.path())) {
      return;
    }
    WatchedJvm before = byPid.get(mapping.pid());
    if (before != null && before.libraryAddress == mapping.start() && !before.hasEnded()) {
      return;
    }
    forget(mapping.pid());
    WatchedJvm jvm = new WatchedJvm(mapping.pid(), mapping.start(), time, mayChangeFlag);
    byPid.put(jvm.pid, jvm);
    if (copier == null) {
      copier = Copier.start();
    }
    copier.watch(jvm);
  }

  public void sampled(Sample sample) {
    WatchedJvm jvm = byPid.get(sample.pid());
    if (jvm != null && copier != null) {
      copier.offer(jvm, sample);
    }
  }

  public void exited(TaskRecord task) {
    if (task.pid() == task.tid()) {
      forget(task.pid());
    }
  }

  /** Has the samples so far looked at, and appends the records that earlier ones have led to. */
  public void endRound(ByteSink recording) {
    if (copier != null) {
      copier.wake();
      records.wrap(copier.takeEntries(), recording);
    }
  }

  /** Waits for the last records, and leaves every JVM as it was found. */
  public void finish(ByteSink recording) {
    if (copier != null) {
      copier.stop();
      records.wrap(copier.takeEntries(), recording);
    }
  }

  private void forget(int pid) {
    WatchedJvm jvm = byPid.remove(pid);
    if (jvm != null) {
      jvm.end();
    }
  }
}
