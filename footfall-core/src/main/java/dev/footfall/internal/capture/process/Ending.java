package dev.footfall.internal.capture.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tasks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows when a recording is over: at its target's end, or at a deadline that any thread sets. */
public final class Ending implements AutoCloseable {
  /** How many slots of a {@link PollSet} it needs. */
  public static final int SLOTS = 2;

  private final int pid;
  private final long start = System.nanoTime();
  private final MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);

  /** Readable once the target has ended. Null before Linux 5.3. */
  private final @Nullable Descriptor process;

  /** Readable once the deadline has changed. */
  private final Descriptor bell;

  private long deadline = Long.MAX_VALUE;
  private Outcome.Reason reason = Outcome.Reason.STOPPED;
  private boolean closed;

  public Ending(int pid) {
    this.pid = pid;
    long number = Syscall.EVENTFD.call("cannot make an eventfd", 0, Descriptor.O_CLOEXEC);
    bell = new Descriptor("eventfd", (int) number);
    number = Syscall.PIDFD_OPEN.attempt(pid);
    process = Syscall.failed(number) ? null : new Descriptor("pidfd", (int) number);
  }

  public synchronized void stopAfter(Duration delay, Outcome.Reason why) {
    long nanoseconds = TimeUnit.NANOSECONDS.convert(delay);
    if (!closed && nanoseconds < timeLeft()) {
      deadline = System.nanoTime() - start + nanoseconds;
      reason = why;
      word.set(JAVA_LONG, 0, 1);
      Syscall.WRITE.call("cannot wake the recorder", bell.number(), word.address(), Long.BYTES);
    }
  }

  /** Waits for the whole of {@code poll}, and returns why the recording is over, if it is. */
  public Outcome.@Nullable Reason await(PollSet poll, int firstSlot, long longestWait) {
    poll.set(firstSlot, process);
    poll.set(firstSlot + 1, bell);
    poll.await(Math.clamp(timeLeft(), 0, longestWait));
    if (process == null ? Tasks.hasEnded(pid) : poll.isReadable(firstSlot)) {
      return Outcome.Reason.TARGET_ENDED;
    }
    synchronized (this) {
      if (poll.isReadable(firstSlot + 1)) {
        bell.read(word);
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
    if (process != null) {
      process.close();
    }
  }
}
