package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** The limits that {@code ulimit} shows. */
public enum ResourceLimit {
  OPEN_FILES(7),
  LOCKED_MEMORY(8);

  private static final long UNLIMITED = -1;

  private record Limits(long soft, long hard) {}

  /** As they were before they were first lifted. */
  private static final Map<ResourceLimit, Limits> FOUND = new ConcurrentHashMap<>();

  private final int number;

  ResourceLimit(int number) {
    this.number = number;
  }

  /** This process's soft limit; {@link Long#MAX_VALUE} if there is none. */
  public long own() {
    long soft = read().soft;
    return soft < 0 ? Long.MAX_VALUE : soft;
  }

  /**
   * Raises this process's limit as far as it may, which for root is past the hard one. A {@link
   * Spawn} still gets the old limits.
   */
  public void lift() {
    Limits now = read();
    FOUND.putIfAbsent(this, now);
    long most = this == OPEN_FILES ? OpenFiles.mostForAnyProcess() : UNLIMITED;
    if (Long.compareUnsigned(most, now.hard) <= 0 || !trySet(most)) {
      trySet(now.hard);
    }
  }

  /** Adds the call that gives a new process the limits that we found, or this soft one. */
  void establish(OptionalLong soft, SyscallScript script, Arena arena) {
    Limits found = FOUND.getOrDefault(this, read());
    long limits = arena.allocateFrom(JAVA_LONG, soft.orElse(found.soft), found.hard).address();
    script.attempt(Syscall.PRLIMIT, 0, number, limits, 0);
  }

  private boolean trySet(long limit) {
    try (Arena arena = Arena.ofConfined()) {
      long limits = arena.allocateFrom(JAVA_LONG, limit, limit).address();
      return !Syscall.failed(Syscall.PRLIMIT.attempt(0, number, limits));
    }
  }

  private Limits read() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = arena.allocate(JAVA_LONG, 2);
      Syscall.PRLIMIT.call("cannot read a resource limit", 0, number, 0, limits.address());
      return new Limits(limits.getAtIndex(JAVA_LONG, 0), limits.getAtIndex(JAVA_LONG, 1));
    }
  }
}
