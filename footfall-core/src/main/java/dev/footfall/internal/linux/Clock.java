package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;

/** The kernel's clocks. */
public enum Clock {
  REALTIME(0),
  MONOTONIC(1),
  THREAD_CPU_TIME(3),
  MONOTONIC_RAW(4),
  BOOTTIME(7);

  private final int id;

  Clock(int id) {
    this.id = id;
  }

  /** The {@code clockid_t}, as system calls and recordings give it. */
  public int id() {
    return id;
  }

  public long nanoseconds() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment timespec = arena.allocate(JAVA_LONG, 2);
      Syscall.CLOCK_GETTIME.call("cannot read the clock", id, timespec.address());
      return TimeUnit.SECONDS.toNanos(timespec.getAtIndex(JAVA_LONG, 0))
          + timespec.getAtIndex(JAVA_LONG, 1);
    }
  }
}
