package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/**
 * Puts the calling thread ahead of ordinary ones for a while, if this user may. Threads and
 * processes that it starts meanwhile do not inherit that.
 */
public final class RaisedPriority implements AutoCloseable {
  private static final int FLAGS = 8;
  private static final int NICE = 16;
  private static final long RESET_ON_FORK = 1;

  /** Nine times an ordinary thread's share of a CPU. */
  private static final int RAISED = -10;

  private boolean isRaised;
  private int usual;

  public void setRaised(boolean wanted) {
    if (wanted != isRaised && !Thread.currentThread().isVirtual()) {
      isRaised = wanted;
      Scheduling.change(this::edit);
    }
  }

  private void edit(MemorySegment attr) {
    if (isRaised) {
      usual = attr.get(JAVA_INT, NICE);
    }
    // A user who has asked for less than the usual share means it.
    if (usual == 0) {
      attr.set(JAVA_INT, NICE, isRaised ? RAISED : usual);
      attr.set(JAVA_LONG, FLAGS, RESET_ON_FORK);
    }
  }

  @Override
  public void close() {
    setRaised(false);
  }
}
