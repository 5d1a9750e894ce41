package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.internal.linux.OpenFiles;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens events on every thread of a target although it goes on starting threads. */
public final class Attachment {
  /** A pass finds what unmeasured threads started during the one before, so a few are enough. */
  private static final int MAX_PASSES = 8;

  /** A birth is recorded at the end of a fork, and counters are inherited at its start. */
  private static final long FORK_NANOS = 1_000_000;

  private final Target target;
  private final Diagnostics diagnostics;
  private int followed;

  private Attachment(Target target, Diagnostics diagnostics) {
    this.target = target;
    this.diagnostics = diagnostics;
  }

  public static Counters open(
      Target target, List<SampledEvent> events, int ringSize, Diagnostics diagnostics) {
    EventSet.Kind kind =
        target instanceof Child ? EventSet.Kind.HELD_COMMAND : EventSet.Kind.RUNNING_THREADS;
    int trackingSize = tracksApart(events, target) ? RingSizes.forTracking(ringSize) : 0;
    Attachment attachment = new Attachment(target, diagnostics);
    Counters counters =
        Counters.open(
            events, kind, new RingSizes.Choice(ringSize, trackingSize), attachment::followAll);
    try {
      if (attachment.followed == 0) {
        throw new FootfallException(
            "process " + target.pid() + ": it ended before it could be recorded");
      }
      counters.watchTime(target, attachment.followed);
      return counters;
    } catch (RuntimeException e) {
      counters.close();
      throw e;
    }
  }

  /**
   * That takes another descriptor for each thread and CPU, and other users of them need room too.
   */
  private static boolean tracksApart(List<SampledEvent> events, Target target) {
    if (events.stream().allMatch(event -> event.attr().toAttr().userStackSize() == 0)) {
      return false;
    }
    long threads = 0;
    for (int pid : Tasks.families(target.pids())) {
      threads += Tasks.threads(pid).size();
    }
    return OpenFiles.hasRoomFor(3 * (events.size() + 1L) * threads * Cpus.online().size() / 2);
  }

  private void followAll(Counters counters, List<Integer> cpus) {
    // Since when each thread has had all its counters.
    Map<Integer, Long> covered = new HashMap<>();
    boolean found = true;
    for (int pass = 0; found && pass < MAX_PASSES; pass++) {
      found = false;
      for (int pid : Tasks.families(target.pids())) {
        found |= followNewThreads(counters, cpus, pid, covered);
      }
    }
  }

  private boolean followNewThreads(
      Counters counters, List<Integer> cpus, int pid, Map<Integer, Long> covered) {
    List<Integer> threads = Tasks.livingThreads(pid);
    if (covered.keySet().containsAll(threads)) {
      return false;
    }
    addHeirs(counters, covered);
    boolean found = false;
    try {
      for (int tid : threads) {
        if (covered.putIfAbsent(tid, Long.MAX_VALUE) == null) {
          followed += counters.follow(tid, cpus) ? 1 : 0;
          covered.put(tid, System.nanoTime());
          found = true;
        }
      }
    } catch (SystemCallException e) {
      if (!Counter.isDenied(e)) {
        throw e;
      } else if (target.pids().contains(pid)) {
        throw new FootfallException(
            "process " + pid + ": " + e.getMessage() + "; run as its owner, or as root");
      }
      diagnostics.warn("process " + pid + " is left out: it is a child that only root may record");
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
}
