package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Tells the kernel's scheduler what the calling thread needs. */
public final class Scheduling {
  private static final int ATTR_SIZE = 48;
  private static final int POLICY = 4;
  private static final int PRIORITY = 20;
  private static final int FIRST_IN_FIRST_OUT = 1;
  private static final int RUNTIME = 24;
  private static final int NORMAL_POLICY = 0;
  private static final long SHORTEST_TURN_NANOS = 100_000;
  private static final int PR_SET_TIMERSLACK = 29;
  private static final int HIGHEST_PRIORITY = -20;

  private Scheduling() {}

  /** Keeps the calling thread on one CPU, unless its control group does not have that one. */
  public static void bindTo(int cpu) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(JAVA_LONG, cpu / Long.SIZE + 1L);
      mask.setAtIndex(JAVA_LONG, cpu / Long.SIZE, 1L << (cpu % Long.SIZE));
      Syscall.SCHED_SETAFFINITY.attempt(0, mask.byteSize(), mask.address());
    }
  }

  /** For a thread that others wait for: its sleeps end on time, and it goes first if it may. */
  public static void preferPromptWaking() {
    Syscall.PRCTL.attempt(PR_SET_TIMERSLACK, 1);
    Syscall.SETPRIORITY.attempt(0, 0, HIGHEST_PRIORITY);
  }

  /**
   * Since Linux 6.12, a thread that asks for short turns gets the CPU as soon as it wakes. Its
   * share stays the same, so anyone may ask. Older kernels ignore it.
   */
  public static void preferShortTurns() {
    change(attr -> attr.set(JAVA_LONG, RUNTIME, SHORTEST_TURN_NANOS));
  }

  /**
   * Puts the calling thread before all ordinary ones, if this user may. It is only for one that
   * works for microseconds at a time.
   */
  public static void preferRealTime() {
    change(attr -> {
      attr.set(JAVA_INT, POLICY, FIRST_IN_FIRST_OUT);
      attr.set(JAVA_INT, PRIORITY, 1);
    });
  }

  static void change(Consumer<MemorySegment> edit) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attr = arena.allocate(ATTR_SIZE, Long.BYTES);
      if (!Syscall.failed(Syscall.SCHED_GETATTR.attempt(0, attr.address(), ATTR_SIZE))
          && attr.get(JAVA_INT, POLICY) == NORMAL_POLICY) {
        edit.accept(attr);
        Syscall.SCHED_SETATTR.attempt(0, attr.address());
      }
    }
  }
}
