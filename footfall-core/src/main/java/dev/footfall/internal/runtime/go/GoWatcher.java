package dev.footfall.internal.runtime.go;

import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.unwind.FrameStepper;
import java.util.concurrent.TimeUnit;

/** Has samples unwound soon while goroutines call C, since their frames are read only then. */
final class GoWatcher implements Watcher {
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LateCallers late = new LateCallers();

  @Override
  public FrameStepper newStepper() {
    return new GoStepper(late);
  }

  @Override
  public long longestRoundNanos() {
    long last = late.lastNeed();
    return last != 0 && System.nanoTime() - last < QUIET_NANOS ? ROUND_NANOS : Long.MAX_VALUE;
  }
}
