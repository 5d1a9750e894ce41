package dev.footfall.internal.capture.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.ResourceLimit;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Spawn;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tasks;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A command that exists as a process, and is held just before its exec until it is measured. No
 * shell stands in between, so it gets exactly its {@link Invocation}. Nothing waits for it before
 * {@link #waitFor}, so it may be traced.
 */
public final class Child implements Target {
  private static final long RETRY_NANOS = 200_000;
  private static final long END_CHECK_NANOS = 100_000_000;
  private static final int SIGNAL_BITS = 0x7f;

  private final Spawner spawner;
  private final int pid;
  private volatile @Nullable Integer exitStatus;

  /** {@code posix_spawn} returns only after the exec, so it needs a thread of its own. */
  private static final class Spawner extends Thread {
    final String name;
    final Spawn spawn;
    final File gate;
    volatile int tid;
    volatile @Nullable RuntimeException failure;

    Spawner(Invocation invocation) {
      super("footfall-spawn");
      setDaemon(true);
      name = invocation.name();
      spawn = invocation.toSpawn();
      String unique = "footfall-" + Host.processId() + "-" + System.nanoTime();
      gate = new File(System.getProperty("java.io.tmpdir"), unique);
    }

    @Override
    public void run() {
      tid = Host.threadId();
      try {
        spawn.run(name, gate.toPath());
      } catch (RuntimeException e) {
        failure = e;
      } finally {
        gate.delete();
      }
    }

    void throwAnyFailure() {
      RuntimeException cause = failure;
      if (cause != null) {
        throw cause;
      }
    }
  }

  private Child(Spawner spawner, int pid) {
    this.spawner = spawner;
    this.pid = pid;
  }

  /** Follow with {@link #release} or {@link #abandon}. */
  public static Child hold(Invocation invocation) {
    if (Tasks.children(Host.processId(), Host.processId()) == null) {
      throw new FootfallException(
          "this kernel lacks CONFIG_PROC_CHILDREN; start the command yourself, and use -p");
    }
    Spawner spawner = new Spawner(invocation);
    Descriptor.makeFifo(spawner.gate.toPath());
    spawner.start();
    Child child = new Child(spawner, awaitBirth(spawner));
    invocation.caller().openFileLimit().ifPresent(n -> ResourceLimit.OPEN_FILES.set(child.pid, n));
    return child;
  }

  private static int awaitBirth(Spawner spawner) {
    int own = Host.processId();
    while (spawner.isAlive()) {
      List<Integer> children = spawner.tid == 0 ? null : Tasks.children(own, spawner.tid);
      if (children != null && !children.isEmpty()) {
        return children.getFirst();
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
    spawner.throwAnyFailure();
    throw new FootfallException(spawner.name + ": was killed before it could start");
  }

  @Override
  public int pid() {
    return pid;
  }

  /** Lets it run its program, and fails if it cannot. */
  public void release() {
    Path gate = spawner.gate.toPath();
    if (spawner.isAlive()) {
      try (Descriptor _ = Descriptor.open(gate, Descriptor.O_RDWR)) {
        Threads.join(spawner);
      }
    }
    spawner.throwAnyFailure();
  }

  /** Ends it if it was never released. */
  public void abandon() {
    if (spawner.isAlive()) {
      signal(Signal.KILL);
      Threads.join(spawner);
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
        Syscall.WAIT4.call(spawner.name + ": cannot wait for it", pid, word.address());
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
    try (Ending ending = new Ending(pid)) {
      PollSet poll = new PollSet(Ending.SLOTS);
      Outcome.Reason reason = null;
      while (reason == null) {
        reason = ending.await(poll, 0, END_CHECK_NANOS);
      }
    }
  }
}
