package dev.footfall.internal.bytes;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps some work in proportion to the size of its source. Where many small entries may point to
 * one large table, a file could otherwise cost the square of its size. Thread-safe.
 */
public final class Allowance {
  /** What any source may cost, however small it is. */
  private static final long LEAST = 1 << 20;

  private final AtomicLong left;

  /** Allows {@code factor} units of work for each of {@code size} bytes. */
  public Allowance(long size, int factor) {
    left = new AtomicLong(LEAST + size * factor);
  }

  public long left() {
    return Math.max(0, left.get());
  }

  /** Once this has said no, it always does. */
  public boolean spend(long work) {
    return left.addAndGet(-work) >= 0;
  }
}
