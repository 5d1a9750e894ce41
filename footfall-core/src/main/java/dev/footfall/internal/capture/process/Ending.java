package dev.footfall.internal.capture.process;

import dev.footfall.internal.linux.Bell;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tasks;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Knows when a recording is over: when its last process has ended, or at a deadline that any thread
 * sets.
 */
public final class Ending implements AutoCloseable {
  /** How many slots of a {@link PollSet} it needs. */
  public static final int SLOTS = 2;

  /**
   * @param descriptor readable once the process has ended; null before Linux 5.3
   */
  private record Awaited(int pid, @Nullable Descriptor descriptor) {
    void close() {
      if (descriptor != null) {
        descriptor.close();
      }
    }
  }

  private final long start = System.nanoTime();

  /** All must end, so it is enough to wait for the first. */
  private final Deque<Awaited> processes = new ArrayDeque<>();

  /** Readable once the deadline has changed. */
  private final Bell bell = new Bell();

  private long deadline = Long.MAX_VALUE;
  private Outcome.Reason reason = Outcome.Reason.STOPPED;
  private boolean closed;

  public Ending(List<Integer> pids) {
    for (int pid : pids) {
      long number = Syscall.PIDFD_OPEN.attempt(pid);
      processes.add(
          new Awaited(pid, Syscall.failed(number) ? null : new Descriptor("pidfd", (int) number)));
    }
  }

  public synchronized void stopAfter(Duration delay, Outcome.Reason why) {
    long nanoseconds = TimeUnit.NANOSECONDS.convert(delay);
    if (!closed && nanoseconds < timeLeft()) {
      deadline = System.nanoTime() - start + nanoseconds;
      reason = why;
      bell.ring();
    }
  }

  /** Waits for the whole of {@code poll}, and returns why the recording is over, if it is. */
  public Outcome.@Nullable Reason await(PollSet poll, int firstSlot, long longestWait) {
    Awaited process = processes.getFirst();
    poll.set(firstSlot, process.descriptor);
    poll.set(firstSlot + 1, bell.descriptor());
    poll.await(Math.clamp(timeLeft(), 0, longestWait));
    if (process.descriptor == null ? Tasks.hasEnded(process.pid) : poll.isReadable(firstSlot)) {
      if (processes.size() == 1) {
        return Outcome.Reason.TARGET_ENDED;
      }
      processes.removeFirst().close();
    }
    synchronized (this) {
      if (poll.isReadable(firstSlot + 1)) {
        bell.silence();
      }
      return timeLeft() <= 0 ? reason : null;
    }
  }

  private synchronized long timeLeft() {
    return deadline - (System.nanoTime() - start);
  }

  @Override
  public synchronized void close() {
    closed = true;
    bell.close();
    processes.forEach(Awaited::close);
  }
}
