package dev.footfall.internal.capture.storage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs jobs in order, and knows how many bytes still wait. After a failure it drops them. */
public final class WriterThread {
  private static final long CHECK_MILLIS = 100;
  private static final long UNTIL_NOTIFIED = 0;
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(3);

  private record Job(long size, Runnable action) {}

  /** The first stays here while it runs. */
  private final Deque<Job> jobs = new ArrayDeque<>();

  private long waitingBytes;
  private long lastProgress;
  private boolean ended;
  private @Nullable Throwable failure;

  public WriterThread() {
    Thread.ofPlatform().name("footfall-writer").daemon().start(this::work);
  }

  public synchronized void submit(long size, Runnable action) {
    if (!ended) {
      lastProgress = jobs.isEmpty() ? System.nanoTime() : lastProgress;
      jobs.addLast(new Job(size, action));
      waitingBytes += size;
      notifyAll();
    }
  }

  public synchronized long waitingBytes() {
    return waitingBytes;
  }

  /** Waits until at most this much is left to write. */
  public synchronized void awaitRoom(long bytes) {
    waitWhile(() -> waitingBytes > bytes, UNTIL_NOTIFIED);
  }

  /** Waits for all jobs. False if one has taken seconds, and {@code mayGiveUp} says so. */
  public synchronized boolean awaitAll(BooleanSupplier mayGiveUp) {
    waitWhile(
        () ->
            !jobs.isEmpty()
                && !(System.nanoTime() - lastProgress > STALL_NANOS && mayGiveUp.getAsBoolean()),
        CHECK_MILLIS);
    return jobs.isEmpty();
  }

  /** Throws what a job has thrown. */
  public synchronized void check() {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Drops the jobs that wait, and lets the thread end. {@link #check} throws the first cause. */
  public synchronized void end(@Nullable Throwable cause) {
    failure = failure != null ? failure : cause;
    ended = true;
    jobs.clear();
    waitingBytes = 0;
    notifyAll();
  }

  /** An interrupt must not cost the end of a recording, so it is left for the caller. */
  private void waitWhile(BooleanSupplier condition, long checkMillis) {
    boolean interrupted = false;
    while (condition.getAsBoolean()) {
      try {
        wait(checkMillis);
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void work() {
    try {
      for (Job job = next(); job != null; job = next()) {
        job.action.run();
        done();
      }
    } catch (RuntimeException | Error e) {
      end(e);
    }
  }

  private synchronized @Nullable Job next() {
    waitWhile(() -> jobs.isEmpty() && !ended, UNTIL_NOTIFIED);
    return jobs.peekFirst();
  }

  private synchronized void done() {
    if (!ended) {
      waitingBytes -= jobs.removeFirst().size;
      lastProgress = System.nanoTime();
      notifyAll();
    }
  }
}
