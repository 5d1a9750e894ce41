package dev.footfall.internal.capture.wall;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The latest waits that were seen in the threads of one pool, which stand in for others. */
final class Pool {
  private static final int KEPT = 16;
  private static final int MOST_USES = 48;
  private static final int MOST_OUTLINES = 2048;
  private static final long LONGEST_USE = TimeUnit.SECONDS.toNanos(5);

  private final @Nullable WallStack[][] byClass = new WallStack[Life.CLASSES][KEPT];
  private final long[] added = new long[Life.CLASSES];
  private final LongObjectHashMap<Known> byOutline = new LongObjectHashMap<>();
  private long lent;

  /**
   * Whether its threads have numbered names, and so one job. Threads that have merely inherited a
   * name may each have their own.
   */
  final boolean isUniform;

  Pool(boolean isUniform) {
    this.isUniform = isUniform;
  }

  /** A stack that was read whole at some time, and how often it has stood in since. */
  private static final class Known {
    final WallStack stack;
    final long time;
    int uses;

    Known(WallStack stack, long time) {
      this.stack = stack;
      this.time = time;
    }
  }

  /**
   * The last stack with an outline. Several may have the same, so it stands in only so often before
   * another is read. They then share the time as they should.
   */
  @Nullable WallStack recall(long outline, long now) {
    Known known = byOutline.get(outline);
    return known != null && known.uses++ < MOST_USES && now - known.time < LONGEST_USE
        ? known.stack
        : null;
  }

  void remember(long outline, WallStack stack, long now) {
    if (byOutline.size() >= MOST_OUTLINES) {
      byOutline.clear();
    }
    byOutline.put(outline, new Known(stack, now));
  }

  void add(int lengthClass, WallStack stack) {
    byClass[lengthClass][(int) (added[lengthClass]++ % KEPT)] = stack;
  }

  /** They take turns, so that no one stack gets all that the pool's threads are owed. */
  @Nullable WallStack lend(int lengthClass) {
    long kept = Math.min(added[lengthClass], KEPT);
    return kept == 0 ? null : byClass[lengthClass][(int) (lent++ % kept)];
  }
}
