package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;

/** The signals that a program starts out ignoring and blocking. Bit 0 stands for signal 1. */
public record SignalState(long ignored, long blocked) {
  static final int SIGCHLD = 17;

  private static final int SET_MASK = 2;

  /** ILL, TRAP, BUS, FPE and SEGV, which the JVM raises on itself, and dies of if blocked. */
  private static final long FAULTS = 1L << 3 | 1L << 4 | 1L << 6 | 1L << 7 | 1L << 10;

  /** Signals 32 and 33, which glibc keeps for itself, and leaves ignored in what it spawns. */
  private static final long LIBC_SIGNALS = 3L << 31;

  /** From the text of a {@code /proc/PID/status}. */
  public static SignalState parse(String status) {
    return new SignalState(bits(status, "SigIgn"), bits(status, "SigBlk"));
  }

  /** The mask is that of the first thread, which the JVM leaves as it found it. */
  public static SignalState own() {
    SignalState state = parse(String.valueOf(KernelFiles.text("/proc/self/status")));
    return new SignalState(state.ignored & ~LIBC_SIGNALS, state.blocked);
  }

  /** While SIGCHLD is ignored, the kernel throws the exit statuses of our children away. */
  public static void keepExitStatuses() {
    if (own().ignores(SIGCHLD)) {
      try (Arena arena = Arena.ofConfined()) {
        long action = action(false, arena);
        Syscall.RT_SIGACTION.call("cannot handle SIGCHLD", SIGCHLD, action, 0, Long.BYTES);
      }
    }
  }

  /** A new process has our handlers at first, and must not run them. */
  static int whileBlocked(IntSupplier start) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment before = arena.allocate(JAVA_LONG);
      long most = arena.allocateFrom(JAVA_LONG, ~FAULTS).address();
      Syscall.RT_SIGPROCMASK.attempt(SET_MASK, most, before.address(), Long.BYTES);
      try {
        return start.getAsInt();
      } finally {
        Syscall.RT_SIGPROCMASK.attempt(SET_MASK, before.address(), 0, Long.BYTES);
      }
    }
  }

  /** Adds the calls that put a new process into this state. */
  void establish(SyscallScript script, Arena arena) {
    long ignore = action(true, arena);
    long standard = action(false, arena);
    for (int signal = 1; signal <= Long.SIZE; signal++) {
      long action = ignores(signal) ? ignore : standard;
      script.attempt(Syscall.RT_SIGACTION, signal, action, 0, Long.BYTES);
    }
    long mask = arena.allocateFrom(JAVA_LONG, blocked).address();
    script.attempt(Syscall.RT_SIGPROCMASK, SET_MASK, mask, 0, Long.BYTES);
  }

  private boolean ignores(int signal) {
    return (ignored >>> (signal - 1) & 1) != 0;
  }

  /** The kernel's {@code struct sigaction}: handler, flags, restorer and mask. */
  private static long action(boolean ignore, Arena arena) {
    return arena.allocateFrom(JAVA_LONG, ignore ? 1 : 0, 0, 0, 0).address();
  }

  private static long bits(String status, String key) {
    String digits = KernelFiles.fieldIn(status, key);
    return digits == null ? 0 : Long.parseUnsignedLong(digits, 16);
  }
}
