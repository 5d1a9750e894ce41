package dev.footfall.internal.capture.stops;

import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.Tracee;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A traced thread that has stopped, for us or for a signal. Closing it lets the thread go. */
final class Hold implements AutoCloseable {
  private static final int NO_SIGNAL = 0;
  private static final long FIRST_GLANCE = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long LONGEST_GLANCE = TimeUnit.MILLISECONDS.toNanos(4);

  /** A thread that has run this long and has not met its timer is busy in the kernel. */
  private static final long KERNEL_PATIENCE = 5 * UserModeTimer.PERIOD_NANOS;

  private static final long TURN_PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long INTERRUPT_PATIENCE = TimeUnit.SECONDS.toNanos(5);

  /** Has the kernel make the call again, unless a handler runs: then it is EINTR after all. */
  private static final long ERESTARTNOHAND = 514;

  /**
   * The x86-64 system calls that fail with EINTR for a mere stop, having done nothing: reads,
   * writes and connections of sockets with timeouts, semaphores, sigtimedwait, AIO, epoll and
   * io_uring.
   */
  private static final Set<Integer> REPEATABLE =
      Set.of(
          0, 1, 19, 20, 42, 43, 44, 45, 46, 47, 288, 299, 307, 65, 220, 128, 208, 232, 281, 441,
          426);

  final long[] registers;
  final boolean isInUserMode;
  final Tracee tracee;

  /** Whether the thread was in the kernel when its stop was due. */
  boolean wasDelayed;

  private final int signal;

  private Hold(Tracee tracee, int signal, boolean byTimer) {
    this.tracee = tracee;
    this.signal = signal;
    registers = tracee.generalRegisters();
    if (!Host.architecture().showsCallAtStop() || !SavedRegisters.isLongMode(registers)) {
      isInUserMode = byTimer;
      return;
    }
    long call = registers[SavedRegisters.SYSTEM_CALL_NUMBER];
    isInUserMode = call < 0;
    if (registers[SavedRegisters.RAX] == -Errno.EINTR.number() && REPEATABLE.contains((int) call)) {
      tracee.setGeneralRegister(SavedRegisters.RAX, -ERESTARTNOHAND);
    }
  }

  /** Stops a thread wherever it is. Null if it does not stop, and is still traced. */
  static @Nullable Hold byInterrupt(Tracee tracee, StopNotice notice) {
    tracee.interrupt();
    long start = System.nanoTime();
    Tracee.Stop stop = tracee.currentStop();
    while (stop == null && System.nanoTime() - start < INTERRUPT_PATIENCE) {
      pause(notice, start);
      stop = tracee.currentStop();
    }
    return stop == null ? null : new Hold(tracee, stop.signal(), false);
  }

  /** Null if the thread slept or stayed in the kernel, and is still traced. */
  static @Nullable Hold byTimer(
      Tracee tracee, int tid, UserModeTimer timer, StopNotice notice, Crew crew) {
    long start = System.nanoTime();
    timer.arm();
    try {
      do {
        pause(notice, start);
      } while (tracee.currentStop() == null && mayStillStop(tid, timer, start, crew));
    } finally {
      timer.disarm();
    }
    // Once the timer has fired, the thread must not go before it has stopped for that signal.
    while (true) {
      Tracee.Stop stop = tracee.currentStop();
      if (stop == null) {
        if (!isStopPending(tid) && tracee.currentStop() == null) {
          return null;
        }
        pause(notice, start);
      } else if (stop.signal() == AsyncSignal.SIGSTOP && tracee.isSignalledBy(timer.descriptor())) {
        tracee.dropSignal();
        return new Hold(tracee, NO_SIGNAL, true);
      } else if (isStopPending(tid)) {
        tracee.resume(stop.signal());
      } else {
        return new Hold(tracee, stop.signal(), false);
      }
    }
  }

  private static boolean mayStillStop(int tid, UserModeTimer timer, long start, Crew crew) {
    long waited = System.nanoTime() - start;
    long ran = timer.ranNanos();
    if (ran > KERNEL_PATIENCE || waited > TURN_PATIENCE || crew.isDismissed()) {
      return false;
    } else if (ran == 0 && waited > 4 * FIRST_GLANCE) {
      return true; // it waits for a CPU, as an earlier glance found
    }
    ThreadStatus status = ThreadStatus.read(tid);
    return status != null && status.running();
  }

  /** The timer's signal is for the thread. One for its process is somebody's job control. */
  private static boolean isStopPending(int tid) {
    ThreadStatus status = ThreadStatus.read(tid);
    return status != null && status.hasOwnPending(AsyncSignal.SIGSTOP);
  }

  private static void pause(StopNotice notice, long start) {
    notice.await(Math.clamp((System.nanoTime() - start) / 4, FIRST_GLANCE, LONGEST_GLANCE));
  }

  @Override
  public void close() {
    tracee.detach(signal);
  }
}
