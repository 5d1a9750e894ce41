package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Opens events on every thread of a target exactly once, although it goes on starting threads. */
public final class Attachment {
  /** A pass finds what unmeasured threads started during the one before, so a few are enough. */
  private static final int MAX_PASSES = 8;

  private Attachment() {}

  public static Counters open(
      Target target, List<SampledEvent> events, int ringSize, Diagnostics diagnostics) {
    int pid = target.pid();
    Deque<Integer> threads = new ArrayDeque<>(Tasks.threads(pid));
    Set<Integer> covered = new HashSet<>(threads);
    if (Tasks.livingThread(pid) != pid) {
      threads.remove(pid); // an exited main thread belongs to root, who alone would hear ESRCH
    }
    Counters counters = null;
    try {
      counters = Counters.open(events, threads, target instanceof Child, ringSize);
      if (counters == null) {
        throw new FootfallException("process " + pid + ": it ended before it could be recorded");
      }
      covered.removeAll(new HashSet<>(threads));
      boolean more = target instanceof Target.Running;
      for (int pass = 0; more && pass < MAX_PASSES; pass++) {
        more = followNewThreads(counters, pid, covered, diagnostics);
      }
      counters.watchTime(target);
      return counters;
    } catch (RuntimeException e) {
      if (counters != null) {
        counters.close();
      }
      throw e instanceof SystemCallException refusal ? explain(refusal, pid) : e;
    }
  }

  private static boolean followNewThreads(
      Counters counters, int root, Set<Integer> covered, Diagnostics diagnostics) {
    boolean found = false;
    for (int pid : Tasks.family(root)) {
      List<Integer> threads = Tasks.threads(pid);
      addHeirs(counters, covered);
      try {
        for (int tid : threads) {
          if (covered.add(tid)) {
            counters.follow(tid);
            found = true;
          }
        }
      } catch (SystemCallException e) {
        if (pid == root || !Counter.isDenied(e)) {
          throw e;
        }
        diagnostics.warn(
            "process " + pid + " is left out: it is a child that only root may record");
      }
    }
    return found;
  }

  /** A thread whose birth is in the rings has inherited its counters. */
  private static void addHeirs(Counters counters, Set<Integer> covered) {
    LiveRecords records = new LiveRecords(counters.declared());
    counters.peek((bytes, offset) -> {
      PerfRecord record = records.moveTo(bytes, offset);
      if (record.type() == RecordType.FORK) {
        covered.add(TaskRecord.read(record).tid());
      }
    });
  }

  private static FootfallException explain(SystemCallException refusal, int pid) {
    if (refusal.is(Errno.EMFILE)) {
      return new FootfallException(
          refusal.getMessage() + "; each thread needs one on each CPU, so raise `ulimit -Hn`");
    }
    return Counter.isDenied(refusal)
        ? new FootfallException(
            "process " + pid + ": " + refusal.getMessage() + "; run as its owner, or as root")
        : refusal;
  }
}
