package dev.footfall.internal.capture.stops;

import dev.footfall.internal.capture.events.CoveredCpus;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The perf events that fill each CPU's {@link SwitchLog}. A thread may have them twice. */
final class SwitchEvents implements AutoCloseable {
  private static final long WRITE_BACKWARD = 1L << 27;
  private static final long SET_OUTPUT = 0x2405;

  private static final int MAX_PASSES = 4;

  private final byte[] attr =
      Events.dummy()
          .flags(AttrBuilder.CONTEXT_SWITCH | AttrBuilder.TASK | WRITE_BACKWARD)
          .flags(EventAttr.INHERIT | EventAttr.SAMPLE_ID_ALL)
          .samples(SampleField.TID | SampleField.TIME)
          .clock(Clock.MONOTONIC.id())
          .toArray();
  private final Arena arena = Arena.ofShared();
  private final CoveredCpus covered = new CoveredCpus();
  private final List<Integer> cpus = covered.takeNew();
  private final Set<Integer> processes = new HashSet<>();
  private final Map<Integer, Descriptor> ringOwners = new LinkedHashMap<>();
  private final List<SwitchLog> logs = new ArrayList<>();
  private List<Descriptor> sharers = new ArrayList<>();

  /** It only grows. */
  List<SwitchLog> logs() {
    return logs;
  }

  void follow(int pid) {
    closeThoseOfEndedThreads();
    processes.removeIf(Tasks::hasEnded);
    processes.add(pid);
    Tasks.forEachThread(pid, MAX_PASSES, tid -> followThread(tid, cpus));
  }

  /** Follows the same threads on the CPUs that have come online. */
  void coverNewCpus() {
    List<Integer> added = covered.takeNew();
    if (cpus.addAll(added)) {
      for (int pid : Tasks.families(processes)) {
        try {
          Tasks.forEachThread(pid, MAX_PASSES, tid -> followThread(tid, added));
        } catch (SystemCallException _) {
          // The recording's own events meet the same refusal, and tell of it.
        }
      }
    }
  }

  private void followThread(int tid, List<Integer> wanted) {
    try {
      for (int cpu : wanted) {
        add(Descriptor.openPerfEvent("which threads run", attr, tid, cpu), cpu);
      }
    } catch (SystemCallException e) {
      if (!e.is(Errno.ESRCH)) {
        throw e;
      }
    }
  }

  private void add(Descriptor event, int cpu) {
    sharers.add(event);
    Descriptor owner = ringOwners.get(cpu);
    if (owner == null) {
      logs.add(SwitchLog.map(cpu, event, arena));
      ringOwners.put(cpu, sharers.removeLast());
    } else {
      event.ioctl("cannot share a ring", SET_OUTPUT, owner.number());
    }
  }

  /** An event hangs up when its thread and all that inherited it have ended. */
  private void closeThoseOfEndedThreads() {
    PollSet poll = new PollSet(sharers.size());
    for (int i = 0; i < sharers.size(); i++) {
      poll.set(i, sharers.get(i));
    }
    poll.await(0);
    List<Descriptor> living = new ArrayList<>();
    for (int i = 0; i < sharers.size(); i++) {
      if (poll.isHungUp(i)) {
        sharers.get(i).close();
      } else {
        living.add(sharers.get(i));
      }
    }
    sharers = living;
  }

  @Override
  public void close() {
    sharers.forEach(Descriptor::close);
    arena.close();
    ringOwners.values().forEach(Descriptor::close);
  }
}
