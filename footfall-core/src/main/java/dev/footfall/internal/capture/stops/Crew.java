package dev.footfall.internal.capture.stops;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Our threads that trace. One that is left tracing a thread which has not stopped starts a
 * successor and ends, since that is the only way to let go without a signal.
 */
final class Crew {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Phaser working = new Phaser(1);
  private volatile boolean dismissed;
  private volatile @Nullable Throwable failure;

  void start(Runnable work) {
    Thread thread = Thread.ofPlatform().name("footfall-stops").daemon().unstarted(() -> run(work));
    working.register();
    threads.add(thread);
    try {
      thread.start();
    } catch (OutOfMemoryError noMoreThreads) {
      failure = noMoreThreads;
      working.arriveAndDeregister();
    }
  }

  boolean isDismissed() {
    return dismissed;
  }

  /** Returns false if the work is over. */
  boolean rest(long nanoseconds) {
    if (!dismissed) {
      LockSupport.parkNanos(nanoseconds);
    }
    return !dismissed;
  }

  /** Waits for every thread, and returns what ended the work before, if anything did. */
  @Nullable Throwable dismiss() {
    dismissed = true;
    threads.forEach(LockSupport::unpark);
    working.arriveAndAwaitAdvance();
    return failure;
  }

  private void run(Runnable work) {
    try {
      StopNotice.subscribeThisThread();
      work.run();
    } catch (RuntimeException e) {
      failure = e;
      dismissed = true;
    } finally {
      threads.remove(Thread.currentThread());
      working.arriveAndDeregister();
    }
  }
}
