package dev.footfall.internal.runtime.cpython;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One process's snapshots, on their way from the stopper to the samples. Thread-safe. */
final class StandIns {
  private static final int MOST = 1024;
  private static final int MOST_BYTES = 16 << 20;

  /** There are fewer stops than samples, and fewer still on a crowded machine. */
  private static final int MOST_USES = 12;

  /** A much later stop may be in a library that was not yet loaded at the sample's time. */
  private static final long LONGEST_LEAD = TimeUnit.MILLISECONDS.toNanos(2);

  /** More than any snapshot's age. */
  private static final long RANK_NANOS = TimeUnit.DAYS.toNanos(1);

  /** For about this long before its stop, a thread is being preempted and interrupted. */
  private static final long STOPPING_NANOS = TimeUnit.MICROSECONDS.toNanos(80);

  private final Deque<Snapshot> recent = new ArrayDeque<>();
  private final Deque<PythonStack> lessons = new ArrayDeque<>();
  private int bytes;

  synchronized void add(Snapshot snapshot) {
    recent.addLast(snapshot);
    bytes += snapshot.stackSize();
    while (recent.size() > MOST || bytes > MOST_BYTES) {
      bytes -= recent.removeFirst().stackSize();
    }
    addLesson(snapshot.python);
  }

  /** A stack that is only for {@link Recall} to learn from. */
  synchronized void addLesson(PythonStack stack) {
    if (lessons.size() == MOST) {
      lessons.removeFirst();
    }
    lessons.addLast(stack);
  }

  synchronized void takeLessons(Consumer<PythonStack> learner) {
    while (!lessons.isEmpty()) {
      learner.accept(lessons.removeFirst());
    }
  }

  synchronized void forgetBefore(long time) {
    while (!recent.isEmpty() && recent.getFirst().time < time) {
      bytes -= recent.removeFirst().stackSize();
    }
  }

  /**
   * Takes a snapshot that has not yet had its {@code share} of samples, or else the least used; of
   * those the thread's own, and the nearest. Stops and samples choose their threads apart, so where
   * many take turns, it may have none. Both choose by CPU time, so another thread's then gives the
   * same shares.
   */
  synchronized @Nullable Snapshot take(int tid, long time, int share, boolean mayBeAnothers) {
    Snapshot chosen = null;
    long least = Long.MAX_VALUE;
    for (Snapshot snapshot : recent) {
      boolean isOwn = snapshot.tid == tid;
      // Delayed stops come just after system calls, so they are no fair samples of user time.
      int rank = (snapshot.uses < share ? 0 : 2 * snapshot.uses) + (isOwn ? 0 : 1);
      rank += snapshot.wasDelayed ? 2 * MOST_USES : 0;
      long cost = rank * RANK_NANOS + Math.abs(snapshot.time - time);
      boolean isFit = snapshot.uses < MOST_USES && snapshot.time - time < LONGEST_LEAD;
      if (isFit && (isOwn || mayBeAnothers) && cost < least) {
        chosen = snapshot;
        least = cost;
      }
    }
    if (chosen != null) {
      chosen.uses++;
    }
    return chosen;
  }

  /**
   * The stop that the kernel was making or ending in a sample, if any. That is not what the program
   * asked of the kernel, so its time goes to where the program was.
   */
  synchronized @Nullable Snapshot causeOf(int tid, long time, long[] userRegisters) {
    for (Snapshot snapshot : recent) {
      long lead = snapshot.time - time;
      boolean isStopping = !snapshot.wasDelayed && lead >= 0 && lead < STOPPING_NANOS;
      if (snapshot.tid == tid && (isStopping || snapshot.hasRegisters(userRegisters))) {
        return snapshot;
      }
    }
    return null;
  }
}
