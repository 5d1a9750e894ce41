package dev.footfall.internal.capture.stops;

import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.MemoryCopier;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.Tracee;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a thread through one stop: traces it, stops it, shows it and lets it go. Thread-safe. */
final class Catcher implements AutoCloseable {
  enum Outcome {
    STOPPED,

    /** No user wants the thread, or it may not be traced. */
    PASSED_OVER,

    /** It stopped in a system call, where it is shown to nobody. */
    IN_KERNEL,

    /** Another moment may do. */
    MISSED,

    /** As {@link #MISSED}, and the calling thread must end to let the other go. */
    STILL_TRACED
  }

  private static final int MAX_REFUSED_THREADS = 256;
  private static final int MAX_REFUSED_PROCESSES = 16;

  /** In a row. A thread that is just ending is refused too. */
  private static final int LASTING_REFUSALS = 3;

  /** What one stop at a time needs. */
  private record Kit(Lifeline lifeline, StopNotice notice, MemoryCopier memory) {}

  private final Pace pace;
  private final List<StopUser> users = new CopyOnWriteArrayList<>();
  private final Set<Integer> inHand = ConcurrentHashMap.newKeySet();
  private final Deque<Kit> idleKits = new ConcurrentLinkedDeque<>();
  private final UsualRun usualRun = new UsualRun();
  private final Subjects subjects = new Subjects();
  private final Map<Integer, Integer> refusalCounts = new ConcurrentHashMap<>();
  private final Map<Integer, String> refusals = new LinkedHashMap<>();

  Catcher(Pace pace) {
    this.pace = pace;
  }

  void add(StopUser user) {
    users.add(user);
  }

  Outcome stopInUserMode(SwitchLog.Runner runner, long period, Crew crew) {
    return attempt(runner.pid(), runner.tid(), kit -> byTimer(runner, period, kit, crew));
  }

  Outcome stopAnywhere(int pid, int tid, long period) {
    return attempt(pid, tid, kit -> byInterrupt(pid, tid, period, kit));
  }

  private Outcome attempt(int pid, int tid, Function<Kit, Outcome> way) {
    if (!isWanted(pid)) {
      return Outcome.PASSED_OVER;
    } else if (!inHand.add(tid)) {
      return Outcome.MISSED;
    }
    Kit idle = idleKits.pollLast();
    Kit kit = idle != null ? idle : new Kit(new Lifeline(), new StopNotice(), new MemoryCopier());
    try {
      return way.apply(kit);
    } finally {
      idleKits.addLast(kit);
      inHand.remove(tid);
    }
  }

  private boolean isWanted(int pid) {
    for (StopUser user : users) {
      if (user.wants(pid)) {
        return true;
      }
    }
    return false;
  }

  private Outcome byInterrupt(int pid, int tid, long period, Kit kit) {
    ThreadStatus status = ThreadStatus.read(tid);
    return status == null || !status.running()
        ? Outcome.MISSED
        : trace(pid, tid, period, kit, tracee -> Hold.byInterrupt(tracee, kit.notice));
  }

  private Outcome byTimer(SwitchLog.Runner runner, long period, Kit kit, Crew crew) {
    int pid = runner.pid();
    int tid = runner.tid();
    Subject subject;
    try {
      subject = subjects.take(pid, tid);
    } catch (SystemCallException e) {
      return refused(e, pid, tid);
    }
    Outcome outcome = Outcome.MISSED;
    if (subject.isReady(runner.time())) {
      outcome = trace(pid, tid, period, kit, tracee -> hold(tracee, subject, kit, crew));
    }
    subjects.giveBack(subject, outcome == Outcome.STILL_TRACED);
    for (StopUser user : users) {
      if (outcome == Outcome.STILL_TRACED && user.wants(pid)) {
        user.skipped(pid, tid);
      }
    }
    return outcome;
  }

  private @Nullable Hold hold(Tracee tracee, Subject subject, Kit kit, Crew crew) {
    try {
      kit.lifeline.tie(subject.tid, subject.timer.descriptor());
      Hold hold = new TimedStop(tracee, subject, kit.notice, crew).await();
      if (hold != null) {
        hold.wasDelayed = usualRun.isExceededBy(subject.timer.ranNanos());
      }
      return hold;
    } finally {
      kit.lifeline.untie();
    }
  }

  private Outcome trace(
      int pid, int tid, long period, Kit kit, Function<Tracee, @Nullable Hold> stop) {
    Tracee tracee;
    try {
      tracee = Tracee.seize(tid);
    } catch (SystemCallException e) {
      return refused(e, pid, tid);
    }
    refusalCounts.remove(tid);
    List<StopUser> visitors = new ArrayList<>();
    StoppedThread thread = null;
    Outcome outcome = Outcome.STOPPED;
    try (Hold hold = stop.apply(tracee)) {
      if (hold == null || !hold.isInUserMode) {
        pace.threadWasMissed();
        return hold == null ? Outcome.STILL_TRACED : Outcome.IN_KERNEL;
      }
      thread = new StoppedThread(pid, tid, period, hold, kit.memory);
      for (StopUser user : users) {
        if (user.wants(pid)) {
          user.visit(thread);
          visitors.add(user);
        }
      }
    } catch (SystemCallException | ProcessGoneException killed) {
      outcome = Outcome.STILL_TRACED;
    }
    if (thread != null) {
      pace.threadWasHeldFor(System.nanoTime() - thread.time());
      for (StopUser user : visitors) {
        user.released(thread);
      }
    }
    return outcome;
  }

  private synchronized Outcome refused(SystemCallException refusal, int pid, int tid) {
    ThreadStatus status = ThreadStatus.read(tid);
    // A thread of ours that has given up takes a moment to end.
    if (refusal.is(Errno.ESRCH) || status == null || isOurs(status.tracer())) {
      return Outcome.MISSED;
    }
    if (refusalCounts.merge(tid, 1, Integer::sum) == LASTING_REFUSALS
        && refusals.size() < MAX_REFUSED_PROCESSES) {
      refusals.putIfAbsent(pid, TracePermission.explain(refusal, tid));
    }
    if (refusalCounts.size() > MAX_REFUSED_THREADS) {
      refusalCounts.clear();
    }
    return Outcome.PASSED_OVER;
  }

  private static boolean isOurs(int tracer) {
    return tracer != 0 && Tasks.name(Host.processId(), tracer) != null;
  }

  /** Why some processes could not be stopped, each with its cure. */
  synchronized List<String> refusals() {
    return List.copyOf(refusals.values());
  }

  @Override
  public synchronized void close() {
    subjects.close();
    idleKits.forEach(kit -> kit.lifeline.close());
  }
}
