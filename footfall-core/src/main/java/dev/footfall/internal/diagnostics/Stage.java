package dev.footfall.internal.diagnostics;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A step of a long job, for whoever shows progress. Thread-safe. */
public final class Stage implements AutoCloseable {
  private final String activity;
  private final long total;
  private final AtomicLong done = new AtomicLong();
  private final Consumer<Stage> onClose;

  Stage(String activity, long total, Consumer<Stage> onClose) {
    this.activity = activity;
    this.total = total;
    this.onClose = onClose;
  }

  public void advance(long amount) {
    done.addAndGet(amount);
  }

  /** For example {@code reading perf.data, 40%}. */
  public String describe() {
    return total <= 0 ? activity : activity + ", " + Math.min(100, 100 * done.get() / total) + "%";
  }

  @Override
  public void close() {
    onClose.accept(this);
  }
}
