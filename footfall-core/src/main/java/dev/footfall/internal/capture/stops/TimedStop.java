package dev.footfall.internal.capture.stops;

import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Tracee;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One wait for a traced thread to meet its {@link UserModeTimer}.
 *
 * <p>Sending SIGSTOP discards any SIGCONT that waits in the process. One from before the tracing is
 * looked for first. A later one stops the thread before its timer can, or else in the same instant,
 * and is then sent again. Nothing shows whether another thread took it within that instant, as in
 * one such case in ten. It then arrives twice, which programs bear better than its loss.
 */
final class TimedStop {
  /** A thread that has run this long and has not met its timer is busy in the kernel. */
  private static final long KERNEL_PATIENCE = 5 * UserModeTimer.PERIOD_NANOS;

  private static final long TURN_PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long STATUS_PATIENCE = TimeUnit.SECONDS.toNanos(5);

  /** A thread that is runnable and has not run for this long waits for a CPU. */
  private static final long FIRST_TURN = TimeUnit.MICROSECONDS.toNanos(800);

  private static final long FIRST_DOUBT = TimeUnit.MILLISECONDS.toNanos(2);

  private final Tracee tracee;
  private final Subject subject;
  private final StopNotice notice;
  private final Crew crew;
  private final long start = System.nanoTime();
  private long nextDoubt = FIRST_DOUBT;
  private long cpuTime = Long.MAX_VALUE;

  TimedStop(Tracee tracee, Subject subject, StopNotice notice, Crew crew) {
    this.tracee = tracee;
    this.subject = subject;
    this.notice = notice;
    this.crew = crew;
  }

  /** Null if the thread slept or stayed in the kernel, and is still traced. */
  @Nullable Hold await() {
    if (subject.awaitsContinue()) {
      return null;
    }
    subject.timer.arm();
    try {
      do {
        notice.await(start);
      } while (tracee.currentStop() == null && mayStillStop());
    } finally {
      subject.timer.disarm();
    }
    return collect();
  }

  /** Once the timer has fired, the thread must not go before it has stopped for that signal. */
  private @Nullable Hold collect() {
    boolean discardedContinue = false;
    while (true) {
      Tracee.Stop stop = tracee.currentStop();
      if (stop == null) {
        if (!isStopPending() && tracee.currentStop() == null) {
          return null;
        }
        notice.await(start);
      } else if (stop.signal() == Signal.STOP.number()
          && tracee.isSignalledBy(subject.timer.descriptor())) {
        tracee.dropSignal();
        if (discardedContinue) {
          sendContinueAgain();
        }
        return new Hold(tracee, Hold.NO_SIGNAL, true);
      } else if (isStopPending()) {
        discardedContinue = stop.isNotice();
        tracee.resume(stop.signal());
      } else {
        return new Hold(tracee, stop.signal(), false);
      }
    }
  }

  private void sendContinueAgain() {
    ThreadStatus status = ThreadStatus.read(subject.tid);
    if (status != null && status.minds(Signal.CONT) && !status.awaitsJobControl()) {
      Signal.CONT.sendTo(subject.pid);
    }
  }

  private boolean mayStillStop() {
    long waited = System.nanoTime() - start;
    long ran = subject.timer.ranNanos();
    if (ran > KERNEL_PATIENCE || waited > TURN_PATIENCE || crew.isDismissed()) {
      return false;
    } else if (ran == 0 && waited > FIRST_TURN) {
      return waited < nextDoubt || !runsWithoutTimer();
    }
    ThreadStatus status = ThreadStatus.read(subject.tid);
    return status != null && status.running();
  }

  /** The timer is that of an earlier thread with this id, as after another thread's exec. */
  private boolean runsWithoutTimer() {
    long before = cpuTime;
    cpuTime = Family.cpuNanos(subject.pid, subject.tid);
    nextDoubt *= 2;
    return cpuTime > before && subject.timer.ranNanos() == 0;
  }

  /** The timer's signal is for the thread. One for its process is somebody's job control. */
  private boolean isStopPending() {
    ThreadStatus status = ThreadStatus.read(subject.tid);
    // A thread that is gone ends the wait by itself. One that cannot be read may yet stop.
    return status == null
        ? System.nanoTime() - start < STATUS_PATIENCE
        : status.hasOwnPending(Signal.STOP);
  }
}
