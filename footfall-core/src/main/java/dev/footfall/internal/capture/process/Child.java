package dev.footfall.internal.capture.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Spawn;
import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A command that exists as a process, and is held just before its exec until it is measured. No
 * shell stands in between, so it gets exactly its {@link Invocation}. Nothing waits for it before
 * {@link #waitFor}, so it may be traced.
 */
public final class Child implements Target {
  private static final long END_CHECK_NANOS = 100_000_000;
  private static final int SIGNAL_BITS = 0x7f;

  private final String name;
  private final Spawn spawn;
  private final int pid;

  private volatile boolean runs;
  private volatile @Nullable Integer exitStatus;

  private Child(Invocation invocation) {
    name = invocation.name();
    spawn = new Spawn(name, invocation.toStart());
    pid = spawn.pid();
  }

  /** Follow with {@link #release} or {@link #abandon}. */
  public static Child hold(Invocation invocation) {
    ProcessIds.requireOwnProc();
    return new Child(invocation);
  }

  @Override
  public int pid() {
    return pid;
  }

  /** Lets it run its program, and fails if it cannot. */
  public void release() {
    try (Spawn _ = spawn) {
      spawn.release();
      runs = true;
    }
  }

  /** Ends it unless it runs its program. */
  public void abandon() {
    if (!runs) {
      signal(Signal.KILL);
      spawn.close();
      waitFor();
    }
  }

  /** Does nothing once it has been waited for, when its id may be another's. */
  public void signal(Signal signal) {
    if (exitStatus == null) {
      signal.sendTo(pid);
    }
  }

  /** Waits for its end, and returns its exit status as a shell gives it. */
  public synchronized int waitFor() {
    Integer known = exitStatus;
    if (known == null) {
      awaitEnd();
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment word = arena.allocate(JAVA_INT);
        Syscall.WAIT4.call(name + ": cannot wait for it", pid, word.address());
        int status = word.get(JAVA_INT, 0);
        int signal = status & SIGNAL_BITS;
        known = signal == 0 ? status >> Byte.SIZE & 0xff : Signal.EXIT_STATUS_BASE + signal;
      }
      exitStatus = known;
    }
    return known;
  }

  /** {@code wait4} alone would also return, and take the stop away, when we trace the child. */
  private void awaitEnd() {
    try (Ending ending = new Ending(pids())) {
      PollSet poll = new PollSet(Ending.SLOTS);
      Outcome.Reason reason = null;
      while (reason == null) {
        reason = ending.await(poll, 0, END_CHECK_NANOS);
      }
    }
  }
}
