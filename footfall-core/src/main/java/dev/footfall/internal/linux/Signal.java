package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The signals that a recorder deals with. x86-64 and AArch64 number them alike. */
public enum Signal {
  HUP(1),
  INT(2),
  QUIT(3),
  KILL(9),
  PIPE(13),
  TERM(15),
  CONT(18),
  STOP(19),
  TSTP(20),
  TTIN(21),
  TTOU(22);

  /** A shell reports a death by signal as this plus the signal's number. */
  public static final int EXIT_STATUS_BASE = 128;

  private static final long DEFAULT_ACTION = 0;
  private static final long IGNORE = 1;

  /** The kernel's {@code struct sigaction}: handler, flags, restorer and mask. */
  private static final int ACTION_WORDS = 4;

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  /** The exit status of a process that this signal killed. */
  public int exitStatus() {
    return EXIT_STATUS_BASE + number;
  }

  /** A process that has gone is no error. */
  public void sendTo(int pid) {
    Syscall.KILL.attempt(pid, number);
  }

  /** Has this process ignore the signal, and returns what undoes that. */
  public Runnable ignore() {
    long[] before = swapAction(new long[] {IGNORE, 0, 0, 0});
    return () -> swapAction(before);
  }

  /** The JVM installs no handler for a signal that it found ignored. */
  public void stopIgnoring() {
    long[] before = swapAction(new long[] {IGNORE, 0, 0, 0});
    swapAction(before[0] == IGNORE ? new long[] {DEFAULT_ACTION, 0, 0, 0} : before);
  }

  private long[] swapAction(long[] action) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment before = arena.allocate(JAVA_LONG, ACTION_WORDS);
      long after = arena.allocateFrom(JAVA_LONG, action).address();
      Syscall.RT_SIGACTION.call(
          "cannot handle SIG" + this, number, after, before.address(), Long.BYTES);
      return before.toArray(JAVA_LONG);
    }
  }
}
