package dev.footfall.internal.capture.branches;

import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tracee;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Stops running threads, one at a time. */
final class Catcher implements AutoCloseable {
  /** Each timer locks two pages. */
  private static final int MAX_TIMERS = 32;

  private static final long GLANCE_NANOS = 250_000;
  private static final long RETRY_NANOS = 20_000;
  private static final int NO_SIGNAL = 0;
  private static final int YIELDS = 8;
  private static final long TIMER_PATIENCE = TimeUnit.MILLISECONDS.toNanos(20);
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

  /** A stopped thread. Closing it lets the thread go. */
  static final class Caught implements AutoCloseable {
    final Tracee tracee;
    final long[] registers;

    /** When it was last known to run, by the monotonic clock. */
    final long since;

    private final int signal;

    private Caught(Tracee tracee, int signal, long since) {
      this.tracee = tracee;
      this.signal = signal;
      this.since = since;
      registers = tracee.generalRegisters();
      if (SavedRegisters.isLongMode(registers)
          && registers[SavedRegisters.RAX] == -Errno.EINTR.number()
          && REPEATABLE.contains((int) registers[SavedRegisters.SYSTEM_CALL_NUMBER])) {
        tracee.setGeneralRegister(SavedRegisters.RAX, -ERESTARTNOHAND);
      }
    }

    @Override
    public void close() {
      tracee.detach(signal);
    }
  }

  private final SequencedMap<Integer, UserModeTimer> timers = new LinkedHashMap<>();
  private final boolean hasTimers;
  private @Nullable Lifeline lifeline;
  private long interrupts;

  Catcher(boolean hasTimers) {
    this.hasTimers = hasTimers;
  }

  /**
   * Stops a thread that the caller has seized. Returns null if it went to sleep first: it is then
   * still traced, and only the end of the calling thread frees it without waking it.
   */
  @Nullable Caught stop(Tracee tracee, int tid) {
    UserModeTimer timer = timerFor(tid);
    if (timer == null) {
      long since = System.nanoTime();
      interrupts++;
      tracee.interrupt();
      Tracee.Stop stop = awaitStop(tracee, INTERRUPT_PATIENCE);
      return stop == null ? null : new Caught(tracee, stop.signal(), since);
    }
    if (lifeline == null) {
      lifeline = new Lifeline();
    }
    try {
      lifeline.tie(tid);
      return stopBy(timer, tracee, tid);
    } finally {
      lifeline.untie();
    }
  }

  private static @Nullable Caught stopBy(UserModeTimer timer, Tracee tracee, int tid) {
    timer.arm();
    try {
      awaitTimer(tracee, tid, timer);
    } finally {
      timer.disarm();
    }
    // Once the timer has fired, the thread must not go before it has stopped for that signal.
    while (true) {
      Tracee.Stop stop = awaitStop(tracee, timer.hasFired() ? TIMER_PATIENCE : 0);
      if (stop == null) {
        if (!(timer.hasFired() && isStopPending(tid)) && tracee.currentStop() == null) {
          return null; // it slept first, or somebody's SIGCONT discarded the signal
        }
      } else if (stop.signal() == AsyncSignal.SIGSTOP && tracee.isSignalledBy(timer.descriptor())) {
        tracee.dropSignal();
        return new Caught(tracee, NO_SIGNAL, timer.firedAt());
      } else if (timer.hasFired() && isStopPending(tid)) {
        tracee.resume(stop.signal());
      } else {
        return new Caught(tracee, stop.signal(), System.nanoTime() - GLANCE_NANOS);
      }
    }
  }

  private static boolean isStopPending(int tid) {
    ThreadStatus status = ThreadStatus.read(tid);
    return status != null && status.isPending(AsyncSignal.SIGSTOP);
  }

  /** How often a thread had to be stopped wherever it was. */
  long interrupts() {
    return interrupts;
  }

  /** Call it when a thread has gone, since its id may be used again. */
  void forget(int tid) {
    UserModeTimer timer = timers.remove(tid);
    if (timer != null) {
      timer.close();
    }
  }

  @Override
  public void close() {
    timers.values().forEach(UserModeTimer::close);
    timers.clear();
    if (lifeline != null) {
      lifeline.close();
      lifeline = null;
    }
  }

  /** Until it has fired, or the thread has stopped or gone to sleep. */
  private static void awaitTimer(Tracee tracee, int tid, UserModeTimer timer) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < TIMER_PATIENCE) {
      timer.await(GLANCE_NANOS);
      Tracee.Stop stop = awaitStop(tracee, timer.hasFired() ? TIMER_PATIENCE : 0);
      ThreadStatus status = stop == null ? ThreadStatus.read(tid) : null;
      if (status == null || !status.running()) {
        return;
      }
    }
  }

  /** The kernel has no timed wait, and a thread that has exited may never be reported. */
  @SuppressWarnings("ThreadPriorityCheck") // only a hint, for a thread that waits for our CPU
  private static Tracee.@Nullable Stop awaitStop(Tracee tracee, long patience) {
    long start = System.nanoTime();
    for (int tries = 0; ; tries++) {
      Tracee.Stop stop = tracee.currentStop();
      long waited = System.nanoTime() - start;
      if (stop != null || waited >= patience) {
        return stop;
      } else if (tries < YIELDS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(Math.max(RETRY_NANOS, waited / YIELDS));
      }
    }
  }

  private @Nullable UserModeTimer timerFor(int tid) {
    UserModeTimer timer = timers.remove(tid);
    if (timer == null && hasTimers) {
      if (timers.size() == MAX_TIMERS) {
        forget(timers.firstEntry().getKey());
      }
      try {
        timer = new UserModeTimer(tid);
      } catch (SystemCallException e) {
        return null;
      }
    }
    if (timer != null) {
      timers.putLast(tid, timer);
    }
    return timer;
  }
}
