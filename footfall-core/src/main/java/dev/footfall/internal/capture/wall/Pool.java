package dev.footfall.internal.capture.wall;

import org.jspecify.annotations.Nullable;

/** The latest waits that were seen in the threads of one pool, for those that had none seen. */
final class Pool {
  private static final int KEPT = 16;

  private final @Nullable WallStack[][] byClass = new WallStack[Life.CLASSES][KEPT];
  private final long[] added = new long[Life.CLASSES];
  private long lent;

  void add(int lengthClass, WallStack stack) {
    byClass[lengthClass][(int) (added[lengthClass]++ % KEPT)] = stack;
  }

  /** They take turns, so that no one stack gets all that the pool's threads are owed. */
  @Nullable WallStack lend(int lengthClass) {
    long kept = Math.min(added[lengthClass], KEPT);
    return kept == 0 ? null : byClass[lengthClass][(int) (lent++ % kept)];
  }
}
