package dev.footfall.internal.capture.stops;

import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tracee;
import java.util.EnumSet;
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
   * Those that fail with EINTR for a mere stop, having done nothing. A socket's do if it has a
   * timeout.
   */
  private static final Set<Syscall> REPEATABLE =
      EnumSet.of(
          Syscall.READ,
          Syscall.WRITE,
          Syscall.READV,
          Syscall.WRITEV,
          Syscall.CONNECT,
          Syscall.ACCEPT,
          Syscall.SENDTO,
          Syscall.RECVFROM,
          Syscall.SENDMSG,
          Syscall.RECVMSG,
          Syscall.ACCEPT4,
          Syscall.RECVMMSG,
          Syscall.SENDMMSG,
          Syscall.SEMOP,
          Syscall.SEMTIMEDOP,
          Syscall.RT_SIGTIMEDWAIT,
          Syscall.IO_GETEVENTS,
          Syscall.EPOLL_WAIT,
          Syscall.EPOLL_PWAIT,
          Syscall.EPOLL_PWAIT2,
          Syscall.IO_URING_ENTER);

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
    if (registers[SavedRegisters.RAX] == -Errno.EINTR.number()
        && REPEATABLE.contains(Syscall.of(call))) {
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
