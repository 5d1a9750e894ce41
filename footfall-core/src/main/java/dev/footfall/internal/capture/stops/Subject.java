package dev.footfall.internal.capture.stops;

import dev.footfall.internal.linux.Capability;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Tasks;
import java.util.concurrent.TimeUnit;

/** A thread that is stopped now and then: its timer, and whether this is a safe moment. */
final class Subject {
  /** A thread that was runnable this recently is taken to be so still. */
  private static final long JUST_NOW = TimeUnit.MICROSECONDS.toNanos(200);

  /** Reading a thread's status would be a third of the cost of each stop. */
  private static final long STATUS_LIFE = TimeUnit.MILLISECONDS.toNanos(200);

  /** Without it, a set-user-ID program that starts while we trace it gains no privilege. */
  private static final boolean KEEPS_PRIVILEGES = Capability.SYS_PTRACE.isHeld();

  // The CPU time for which a new process is left alone. A debugger's child asks to be traced right
  // after its fork, and a set-user-ID program is started by a forked child or a wrapper like env.
  private static final long BEFORE_BEING_DEBUGGED = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long BEFORE_EXEC_BY_WRAPPER = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long BEFORE_EXEC_BY_CHILD = TimeUnit.MILLISECONDS.toNanos(20);

  final int pid;
  final int tid;
  final UserModeTimer timer;
  private boolean mayBeStartingUp;
  private boolean mindsContinue;
  private long statusHoldsUntil = System.nanoTime();

  Subject(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    timer = new UserModeTimer(tid);
    mayBeStartingUp = pid == tid;
  }

  private boolean isStartingUp() {
    long age = Family.cpuNanos(tid, tid);
    if (Tasks.isForkedWithoutExec(tid)) {
      return age < (KEEPS_PRIVILEGES ? BEFORE_BEING_DEBUGGED : BEFORE_EXEC_BY_CHILD);
    }
    return !KEEPS_PRIVILEGES && age < BEFORE_EXEC_BY_WRAPPER;
  }

  boolean isReady(long runnableAt) {
    mayBeStartingUp = mayBeStartingUp && isStartingUp();
    long now = System.nanoTime();
    if (mayBeStartingUp) {
      return false;
    } else if (now - runnableAt < JUST_NOW && now - statusHoldsUntil < 0) {
      return true;
    }
    ThreadStatus status = ThreadStatus.read(tid);
    if (status == null) {
      return false;
    }
    // A SIGCONT that is blocked may wait for long, and would have each try fail after the tracing
    // began.
    statusHoldsUntil = status.blocks(Signal.CONT) ? now : now + STATUS_LIFE;
    mindsContinue = status.minds(Signal.CONT);
    return status.running() && !status.isPending(Signal.CONT);
  }

  /** Whether the timer's SIGSTOP would discard a SIGCONT that the program would have noticed. */
  boolean awaitsContinue() {
    ThreadStatus status = mindsContinue ? ThreadStatus.read(tid) : null;
    return status != null && status.isPending(Signal.CONT);
  }
}
