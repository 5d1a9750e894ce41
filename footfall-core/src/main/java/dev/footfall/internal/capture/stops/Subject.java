package dev.footfall.internal.capture.stops;

import java.util.concurrent.TimeUnit;

/** A thread that is stopped now and then: its timer, and whether this is a safe moment. */
final class Subject {
  /** A thread that was runnable this recently is taken to be so still. */
  private static final long JUST_NOW = TimeUnit.MICROSECONDS.toNanos(200);

  /** Reading a thread's status would be a third of the cost of each stop. */
  private static final long STATUS_LIFE = TimeUnit.MILLISECONDS.toNanos(200);

  final int tid;
  final UserModeTimer timer;
  private boolean mayBeFreshFromFork;
  private long statusHoldsUntil = System.nanoTime();

  Subject(int pid, int tid) {
    this.tid = tid;
    timer = new UserModeTimer(tid);
    mayBeFreshFromFork = pid == tid;
  }

  boolean isReady(long runnableAt) {
    mayBeFreshFromFork = mayBeFreshFromFork && ThreadStatus.isFreshFromFork(tid);
    long now = System.nanoTime();
    if (mayBeFreshFromFork) {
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
