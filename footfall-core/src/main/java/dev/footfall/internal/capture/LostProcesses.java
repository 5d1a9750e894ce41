package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.tables.RecentMap;
import java.util.Iterator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Tells of the programs that the kernel would not let us follow. It takes its events off a process
 * whose exec changes its privileges or hides its code. In the records, such a process exits after
 * its exec without having mapped anything.
 */
public final class LostProcesses implements RecordObserver {
  /** The record of an exit may be lost. */
  private static final int MOST_PROCESSES = 4096;

  private static final class Life {
    String program = "";
    long lastExec;
    long lastMapping;
    long exitRound = Long.MAX_VALUE;
  }

  private final Diagnostics diagnostics;
  private final Map<Integer, Life> lives = new RecentMap<>(MOST_PROCESSES);
  private final SortedMap<String, Long> lostByProgram = new TreeMap<>();
  private long round;
  private long lastLossRound = Long.MIN_VALUE;

  public LostProcesses(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  @Override
  public void sideband(PerfRecord record) {
    switch (record.type()) {
      case RecordType.COMM -> named(CommRecord.read(record), record.time());
      case RecordType.MMAP, RecordType.MMAP2 -> {
        Life life = lifeOf(record.body().i32(0));
        life.lastMapping = Math.max(life.lastMapping, record.time());
      }
      case RecordType.EXIT -> {
        TaskRecord task = TaskRecord.read(record);
        if (task.pid() == task.tid()) {
          lifeOf(task.pid()).exitRound = round;
        }
      }
      case RecordType.LOST -> lastLossRound = round;
      default -> {}
    }
  }

  /** Another CPU's records of a process may come a round after its exit. */
  @Override
  public void endRound(ByteSink additions) {
    judgeExitsBefore(round++);
  }

  @Override
  public void finish(ByteSink additions) {
    judgeExitsBefore(round + 1);
    for (Map.Entry<String, Long> lost : lostByProgram.entrySet()) {
      diagnostics.warn(
          (lost.getKey() + ": not recorded (" + Text.count(lost.getValue(), "run") + "): the")
              + " kernel stops following a program that is set-user-ID or set-group-ID, has file"
              + " capabilities or is unreadable; record an ordinary, readable copy of it, or attach"
              + " to it as root with -p");
    }
  }

  private void named(CommRecord comm, long time) {
    Life life = lifeOf(comm.pid());
    if (comm.exec() && time > life.lastExec) {
      life.lastExec = time;
      life.program = comm.name();
      life.exitRound = Long.MAX_VALUE; // an exec by another thread ends the main one first
    }
  }

  private void judgeExitsBefore(long limit) {
    for (Iterator<Life> all = lives.values().iterator(); all.hasNext(); ) {
      Life life = all.next();
      if (life.exitRound < limit) {
        all.remove();
        boolean mayHaveLostMappings = lastLossRound >= life.exitRound - 1;
        if (life.lastExec > life.lastMapping && !mayHaveLostMappings) {
          lostByProgram.merge(life.program, 1L, Long::sum);
        }
      }
    }
  }

  private Life lifeOf(int pid) {
    return lives.computeIfAbsent(pid, _ -> new Life());
  }
}
