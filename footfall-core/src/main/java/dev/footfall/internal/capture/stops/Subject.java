package dev.footfall.internal.capture.stops;

import java.util.concurrent.TimeUnit;

/** A thread that is stopped now and then: its timer, and whether this is a safe moment. */
final class Subject {
  /** A thread that was runnable this recently is taken to be so still. */
  private static final long JUST_NOW = TimeUnit.MICROSECONDS.toNanos(200);

  /** Reading a thread's status would be a third of the cost of each stop. */
  private static final long STATUS_LIFE = TimeUnit.MILLISECONDS.toNanos(200);

  private static final boolean KEEPS_PRIVILEGES = TracePermission.isPrivileged();

  // The CPU time for which a new process is left alone. A debugger's child asks to be traced right
  // after its fork, and a set-user-ID program is started by a forked child or a wrapper like env.
  private static final long BEFORE_BEING_DEBUGGED = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long BEFORE_EXEC_BY_WRAPPER = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long BEFORE_EXEC_BY_CHILD = TimeUnit.MILLISECONDS.toNanos(20);

  final int tid;
  final UserModeTimer timer;
  private boolean mayBeStartingUp;
  private long statusHoldsUntil = System.nanoTime();

  Subject(int pid, int tid) {
    this.tid = tid;
    timer = new UserModeTimer(tid);
    mayBeStartingUp = pid == tid;
  }

  private boolean isStartingUp() {
    long age = Family.cpuNanos(tid, tid);
    if (ThreadStatus.isForkedWithoutExec(tid)) {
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
    // The timer's SIGSTOP would discard a pending SIGCONT, which stays pending only if blocked.
    statusHoldsUntil = status.blocks(AsyncSignal.SIGCONT) ? now : now + STATUS_LIFE;
    return status.running() && !status.isPending(AsyncSignal.SIGCONT);
  }
}
