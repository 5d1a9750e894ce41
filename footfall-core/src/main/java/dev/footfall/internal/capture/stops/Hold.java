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
  static final int NO_SIGNAL = 0;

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

  Hold(Tracee tracee, int signal, boolean byTimer) {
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
      notice.await(start);
      stop = tracee.currentStop();
    }
    return stop == null ? null : new Hold(tracee, stop.signal(), false);
  }

  @Override
  public void close() {
    tracee.detach(signal);
  }
}
