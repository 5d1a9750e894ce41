package dev.footfall.internal.capture.files;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A thread for jobs that touch files, which must never hold up the emptying of the rings. */
final class Worker {
  /** A file system may hang, and the recording must still end. */
  private static final long PATIENCE_SECONDS = 120;

  private final ScheduledThreadPoolExecutor executor;

  Worker(String name) {
    executor =
        new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name(name).daemon().factory());
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void run(Runnable job) {
    runAfter(0, job);
  }

  /** A job that is not due when the worker finishes is dropped. */
  void runAfter(long milliseconds, Runnable job) {
    try {
      var _ = executor.schedule(job, milliseconds, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException _) {
      // The recording is over.
    }
  }

  int waitingJobs() {
    return executor.getQueue().size();
  }

  /** Waits for the jobs that are due, but no longer than this. */
  void awaitDueJobs(long milliseconds) {
    CountDownLatch done = new CountDownLatch(1);
    run(done::countDown);
    try {
      var _ = done.await(milliseconds, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for the jobs that are due, and ends. */
  void finish() {
    executor.shutdown();
    try {
      executor.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
