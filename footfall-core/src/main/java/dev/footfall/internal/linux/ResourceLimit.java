package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The limits that {@code ulimit} shows. */
public enum ResourceLimit {
  OPEN_FILES(7),
  LOCKED_MEMORY(8);

  private final int number;

  ResourceLimit(int number) {
    this.number = number;
  }

  /** This process's soft limit; {@link Long#MAX_VALUE} if there is none. */
  public long own() {
    try (Arena arena = Arena.ofConfined()) {
      long soft = read(arena).get(JAVA_LONG, 0);
      return soft < 0 ? Long.MAX_VALUE : soft;
    }
  }

  /** Adds the call that gives a new process this soft limit. */
  void establish(long soft, SyscallScript script, Arena arena) {
    MemorySegment limits = read(arena);
    limits.set(JAVA_LONG, 0, soft);
    script.attempt(Syscall.PRLIMIT, 0, number, limits.address(), 0);
  }

  private MemorySegment read(Arena arena) {
    MemorySegment softAndHard = arena.allocate(JAVA_LONG, 2);
    Syscall.PRLIMIT.call("cannot read a resource limit", 0, number, 0, softAndHard.address());
    return softAndHard;
  }
}
