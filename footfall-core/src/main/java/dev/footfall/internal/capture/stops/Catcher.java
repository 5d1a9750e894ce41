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
import java.util.SequencedMap;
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

  private static final int MAX_TIMERS = 256;
  private static final int MAX_REFUSED_PROCESSES = 16;

  /** A thread that is just ending is refused too. */
  private static final int LASTING_REFUSALS = 3;

  /** What one stop at a time needs. */
  private record Kit(Lifeline lifeline, MemoryCopier memory) {}

  private final Pace pace;
  private final List<StopUser> users = new CopyOnWriteArrayList<>();
  private final Set<Integer> inHand = ConcurrentHashMap.newKeySet();
  private final Deque<Kit> idleKits = new ConcurrentLinkedDeque<>();
  private final SequencedMap<Integer, UserModeTimer> idleTimers = new LinkedHashMap<>();
  private final SequencedMap<Integer, Integer> refusalCounts = new LinkedHashMap<>();
  private final Map<Integer, String> refusals = new LinkedHashMap<>();

  Catcher(Pace pace) {
    this.pace = pace;
  }

  void add(StopUser user) {
    users.add(user);
  }

  Outcome stopInUserMode(int pid, int tid, long period, Crew crew) {
    return attempt(pid, tid, kit -> byTimer(pid, tid, period, kit, crew));
  }

  Outcome stopAnywhere(int pid, int tid, long period) {
    return attempt(pid, tid, kit -> trace(pid, tid, period, kit, Hold::byInterrupt));
  }

  private Outcome attempt(int pid, int tid, Function<Kit, Outcome> way) {
    if (!isWanted(pid)) {
      return Outcome.PASSED_OVER;
    } else if (!inHand.add(tid)) {
      return Outcome.MISSED;
    }
    Kit idle = idleKits.pollLast();
    Kit kit = idle != null ? idle : new Kit(new Lifeline(), new MemoryCopier());
    try {
      ThreadStatus status = ThreadStatus.read(tid);
      // The timer's SIGSTOP would discard a pending SIGCONT.
      boolean isReady =
          status != null
              && status.running()
              && !isOurs(status.tracer())
              && !status.isPending(AsyncSignal.SIGCONT);
      return isReady ? way.apply(kit) : Outcome.MISSED;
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

  /** A thread of ours that has given up takes a moment to end. */
  private static boolean isOurs(int tracer) {
    return tracer != 0 && Tasks.name(Host.processId(), tracer) != null;
  }

  private Outcome byTimer(int pid, int tid, long period, Kit kit, Crew crew) {
    UserModeTimer known = takeTimer(tid);
    if (known == null && pid == tid && ThreadStatus.isFreshFromFork(pid)) {
      return Outcome.MISSED;
    }
    UserModeTimer timer;
    try {
      timer = known != null ? known : new UserModeTimer(tid);
    } catch (SystemCallException e) {
      return refused(e, pid, tid);
    }
    Outcome outcome =
        trace(
            pid,
            tid,
            period,
            kit,
            tracee -> {
              try {
                kit.lifeline.tie(tid);
                return Hold.byTimer(tracee, tid, timer, crew);
              } finally {
                kit.lifeline.untie();
              }
            });
    for (StopUser user : users) {
      if (outcome == Outcome.STILL_TRACED && user.wants(pid)) {
        user.skipped(pid, tid);
      }
    }
    if (outcome == Outcome.STILL_TRACED && timer.ranNanos() == 0) {
      timer.close(); // it may be that of an earlier thread with this id
    } else {
      keepTimer(tid, timer);
    }
    return outcome;
  }

  private Outcome trace(
      int pid, int tid, long period, Kit kit, Function<Tracee, @Nullable Hold> stop) {
    Tracee tracee;
    try {
      tracee = Tracee.seize(tid);
    } catch (SystemCallException e) {
      return refused(e, pid, tid);
    }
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
    if (refusal.is(Errno.ESRCH)) {
      return Outcome.MISSED;
    }
    if (refusalCounts.merge(tid, 1, Integer::sum) == LASTING_REFUSALS
        && refusals.size() < MAX_REFUSED_PROCESSES) {
      refusals.putIfAbsent(pid, TracePermission.explain(refusal, tid));
    }
    if (refusalCounts.size() > MAX_TIMERS) {
      refusalCounts.pollFirstEntry();
    }
    return Outcome.PASSED_OVER;
  }

  /** Why some processes could not be stopped, each with its cure. */
  synchronized List<String> refusals() {
    return List.copyOf(refusals.values());
  }

  private synchronized @Nullable UserModeTimer takeTimer(int tid) {
    return idleTimers.remove(tid);
  }

  private synchronized void keepTimer(int tid, UserModeTimer timer) {
    idleTimers.putLast(tid, timer);
    if (idleTimers.size() > MAX_TIMERS) {
      idleTimers.pollFirstEntry().getValue().close();
    }
  }

  @Override
  public synchronized void close() {
    idleTimers.values().forEach(UserModeTimer::close);
    idleKits.forEach(kit -> kit.lifeline.close());
  }
}
