package dev.footfall.internal.image;

/** A part of a mapping that was visible at {@code [start, end)} during {@code [from, until)}. */
final class Piece {
  private final Mapping mapping;
  private final long start;
  private final long end;
  private final long from;
  private long until = Long.MAX_VALUE;

  Piece(Mapping mapping, long start, long end, long from) {
    this.mapping = mapping;
    this.start = start;
    this.end = end;
    this.from = from;
  }

  Mapping mapping() {
    return mapping;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  long from() {
    return from;
  }

  long until() {
    return until;
  }

  void endAt(long time) {
    until = time;
  }
}
