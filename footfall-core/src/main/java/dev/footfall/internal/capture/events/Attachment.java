package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.RecordType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens events on every thread of a target although it goes on starting threads. */
public final class Attachment {
  /** A pass finds what unmeasured threads started during the one before, so a few are enough. */
  private static final int MAX_PASSES = 8;

  /** A birth is recorded at the end of a fork, and counters are inherited at its start. */
  private static final long FORK_NANOS = 1_000_000;

  private Attachment() {}

  public static Counters open(
      Target target, List<SampledEvent> events, int ringSize, Diagnostics diagnostics) {
    int pid = target.pid();
    Deque<Integer> threads = new ArrayDeque<>(Tasks.threads(pid));
    List<Integer> listed = List.copyOf(threads);
    if (Tasks.livingThread(pid) != pid) {
      threads.remove(pid); // an exited main thread belongs to root, who alone would hear ESRCH
    }
    Counters counters = null;
    try {
      counters = Counters.open(events, threads, target instanceof Child, ringSize);
      if (counters == null) {
        throw new FootfallException("process " + pid + ": it ended before it could be recorded");
      }
      // Since when each thread has had all its counters.
      Map<Integer, Long> covered = new HashMap<>();
      long now = System.nanoTime();
      listed.forEach(tid -> covered.put(tid, now));
      threads.forEach(covered::remove);
      boolean more = target instanceof Target.Running;
      for (int pass = 0; more && pass < MAX_PASSES; pass++) {
        more = false;
        for (int root : target.pids()) {
          more |= followNewThreads(counters, root, target, covered, diagnostics);
        }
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
      Counters counters,
      int root,
      Target target,
      Map<Integer, Long> covered,
      Diagnostics diagnostics) {
    boolean found = false;
    for (int pid : Tasks.family(root)) {
      List<Integer> threads = Tasks.threads(pid);
      addHeirs(counters, covered);
      try {
        for (int tid : threads) {
          if (covered.putIfAbsent(tid, Long.MAX_VALUE) == null) {
            counters.follow(tid);
            covered.put(tid, System.nanoTime());
            found = true;
          }
        }
      } catch (SystemCallException e) {
        if (target.pids().contains(pid) || !Counter.isDenied(e)) {
          throw explain(e, pid);
        }
        diagnostics.warn(
            "process " + pid + " is left out: it is a child that only root may record");
      }
    }
    return found;
  }

  /** A thread has inherited all its counters if its parent had them when it was born. */
  private static void addHeirs(Counters counters, Map<Integer, Long> covered) {
    counters.peek((bytes, offset) -> {
      if (bytes.i32(offset) == RecordType.FORK) {
        long birth = bytes.u64(offset + RecordPatch.TASK_TIME) + TimeNamespace.OWN_OFFSET;
        int parent = bytes.i32(offset + RecordPatch.TASK_PARENT_TID);
        if (birth - FORK_NANOS >= covered.getOrDefault(parent, Long.MAX_VALUE)) {
          covered.putIfAbsent(bytes.i32(offset + RecordPatch.TASK_TID), Long.MIN_VALUE);
        }
      }
    });
  }

  private static FootfallException explain(SystemCallException refusal, int pid) {

    return Counter.isDenied(refusal)
        ? new FootfallException(
            "process " + pid + ": " + refusal.getMessage() + "; run as its owner, or as root")
        : refusal;
  }
}
