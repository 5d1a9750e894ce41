package dev.footfall.internal.flow.trace;

import java.util.ArrayDeque;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The tapes of some streams, in order, with the next few being decoded ahead. */
final class Feed {
  private final SegmentPart.Cutter chunks;
  private final Workshop workshop;
  private final int lookahead;
  private final ArrayDeque<FutureTask<Workshop.Product>> ahead = new ArrayDeque<>();
  private Workshop.@Nullable Product current;

  Feed(SegmentPart.Cutter chunks, Workshop workshop, int lookahead) {
    this.chunks = chunks;
    this.workshop = workshop;
    this.lookahead = lookahead;
    order();
  }

  /** A tape with something left to play, or null at the end. */
  @Nullable Tape tape() {
    while (current == null || current.tape().isPlayed()) {
      current = current == null ? null : workshop.continueAfter(current);
      if (current == null) {
        FutureTask<Workshop.Product> next = ahead.poll();
        if (next == null) {
          return null;
        }
        order();
        current = workshop.await(next);
      }
    }
    return current.tape();
  }

  private void order() {
    for (SegmentPart chunk; ahead.size() < lookahead && (chunk = chunks.next()) != null; ) {
      ahead.add(workshop.order(chunk));
    }
  }
}
