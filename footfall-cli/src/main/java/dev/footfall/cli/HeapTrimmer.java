package dev.footfall.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a recorder's process small for days. The serial collector would rather grow the heap to its
 * limit than collect old objects, and only that collection frees them and unmaps their files. A low
 * limit is no cure, since a recording of many large programs needs more.
 */
final class HeapTrimmer implements Runnable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** The young generation's 8 MB, and the old garbage that is put up with in a small heap. */
  private static final long LEAST_SLACK = 16 << 20;

  /** The launcher leaves a recording of branches a young generation of 96 MB. */
  private static final long SLACK_WITH_BRANCHES = 128 << 20;

  private final long slack;

  private HeapTrimmer(long slack) {
    this.slack = slack;
  }

  static void start(boolean recordsBranches) {
    HeapTrimmer trimmer = new HeapTrimmer(recordsBranches ? SLACK_WITH_BRANCHES : LEAST_SLACK);
    Thread.ofPlatform().name("footfall-heap").daemon().start(trimmer);
  }

  @Override
  public void run() {
    for (long live = LEAST_SLACK; ; ) {
      LockSupport.parkNanos(INTERVAL.toNanos());
      if (used() > live + Math.max(slack, live / 2)) {
        System.gc();
        live = used();
      }
    }
  }

  private static long used() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory();
  }
}
