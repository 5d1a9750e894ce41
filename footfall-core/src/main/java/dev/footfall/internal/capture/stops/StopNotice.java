package dev.footfall.internal.capture.stops;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/**
 * The SIGCHLD that a tracing thread gets when its tracee stops. {@code waitid} has no time limit,
 * and polling it costs the tracee a timer's interrupt each time. One thread at a time may use it.
 */
final class StopNotice {
  private static final int SIGCHLD = 17;
  private static final long ONLY_SIGCHLD = 1L << (SIGCHLD - 1);
  private static final int ACTION_WORDS = 4;
  private static final long SIG_DFL = 0;
  private static final long SA_NOCLDSTOP = 1;
  private static final int SIG_BLOCK = 0;
  private static final int TIMEOUT = Long.BYTES;
  private static final long FIRST_GLANCE = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long LONGEST_GLANCE = TimeUnit.MILLISECONDS.toNanos(4);

  /** A set of signals, and a {@code timespec}. */
  private final ByteBuffer memory;

  private final long address;

  StopNotice() {
    MemorySegment segment = Arena.ofAuto().allocate(3L * Long.BYTES, Long.BYTES);
    address = segment.address();
    memory = segment.asByteBuffer().order(ByteOrder.nativeOrder()).putLong(0, ONLY_SIGCHLD);
  }

  /** The kernel drops the signal unless the thread that it is for blocks it. */
  static void subscribeThisThread() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment set = arena.allocateFrom(JAVA_LONG, ONLY_SIGCHLD);
      Syscall.RT_SIGPROCMASK.attempt(SIG_BLOCK, set.address(), 0, Long.BYTES);
      // The JDK turns these notices off when it first starts a process. No handler would see them.
      MemorySegment action = arena.allocate(JAVA_LONG, ACTION_WORDS);
      Syscall.RT_SIGACTION.attempt(SIGCHLD, 0, action.address(), Long.BYTES);
      long flags = action.getAtIndex(JAVA_LONG, 1);
      if (action.getAtIndex(JAVA_LONG, 0) == SIG_DFL && (flags & SA_NOCLDSTOP) != 0) {
        action.setAtIndex(JAVA_LONG, 1, flags & ~SA_NOCLDSTOP);
        Syscall.RT_SIGACTION.attempt(SIGCHLD, action.address(), 0, Long.BYTES);
      }
    }
  }

  /**
   * Waits for a part of the time that has passed since the stop was asked for. A notice may be
   * missed, or be for another thread.
   */
  void await(long since) {
    long nanoseconds = Math.clamp((System.nanoTime() - since) / 4, FIRST_GLANCE, LONGEST_GLANCE);
    memory.putLong(TIMEOUT + Long.BYTES, nanoseconds);
    Syscall.RT_SIGTIMEDWAIT.attempt(address, 0, address + TIMEOUT, Long.BYTES);
  }
}
