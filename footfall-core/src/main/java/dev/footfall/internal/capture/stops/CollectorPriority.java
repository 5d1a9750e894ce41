package dev.footfall.internal.capture.stops;

import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tasks;

/**
 * Has this JVM's pauses go ahead of other work, where that is allowed. Stopped threads wait for
 * them, and among 30 runnable threads a collection of 15 ms takes half a second.
 */
final class CollectorPriority implements AutoCloseable {
  private static final String PAUSING_THREAD = "VM Thread";
  private static final int ONE_THREAD = 0;
  private static final int HIGHEST = -20;

  private Runnable undo = () -> {};
  private boolean raised;

  void raise() {
    if (raised) {
      return;
    }
    raised = true;
    for (int tid : Tasks.threads(Host.processId())) {
      if (PAUSING_THREAD.equals(Tasks.name(Host.processId(), tid))) {
        long nice = -HIGHEST - Syscall.GETPRIORITY.attempt(ONE_THREAD, tid);
        Syscall.SETPRIORITY.attempt(ONE_THREAD, tid, HIGHEST);
        undo = () -> Syscall.SETPRIORITY.attempt(ONE_THREAD, tid, nice);
      }
    }
  }

  @Override
  public void close() {
    undo.run();
  }
}
