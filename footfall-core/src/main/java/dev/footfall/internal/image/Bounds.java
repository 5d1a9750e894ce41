package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/** The bounds of a {@link Span} in the making. Everything that a lookup consults narrows them. */
final class Bounds {
  private long start = 0;
  private long end = -1L;
  private long from = Long.MIN_VALUE;
  private long until = Long.MAX_VALUE;
  private boolean timeFixed;

  void narrowAddresses(long newStart, long newEnd) {
    if (Long.compareUnsigned(newStart, start) > 0) {
      start = newStart;
    }
    if (Long.compareUnsigned(newEnd, end) < 0) {
      end = newEnd;
    }
  }

  void narrowTimes(long newFrom, long newUntil) {
    if (!timeFixed) {
      from = Math.max(from, newFrom);
      until = Math.min(until, newUntil);
    }
  }

  /** What a child inherited stays as it was at the fork, whatever its parent did later. */
  void fixTime() {
    timeFixed = true;
  }

  Span toSpan(@Nullable Mapping mapping) {
    return new Span(mapping, start, end, from, until);
  }
}
