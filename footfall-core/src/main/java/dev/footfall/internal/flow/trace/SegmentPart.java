package dev.footfall.internal.flow.trace;

import dev.footfall.internal.pt.SyncPoints;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a segment that can be decoded by itself.
 *
 * @param start the offset of a PSB, or the segment's size if it has none
 * @param end the offset of the next chunk's PSB, or the greatest long
 */
record SegmentPart(
    Trace.Stream stream, Trace.Segment segment, long start, long end, boolean isFirst) {
  /** Cuts streams into chunks as they are asked for. */
  static final class Cutter {
    private final ArrayDeque<SegmentPart> uncut = new ArrayDeque<>();
    private final long chunkSize;

    Cutter(List<Trace.Stream> streams, long chunkSize) {
      this.chunkSize = chunkSize;
      for (Trace.Stream stream : streams) {
        for (Trace.Segment segment : stream.segments()) {
          long first = new SyncPoints(segment.data()).atOrAfter(0);
          long start = first == SyncPoints.NONE ? segment.data().size() : first;
          uncut.add(new SegmentPart(stream, segment, start, Long.MAX_VALUE, true));
        }
      }
    }

    @Nullable SegmentPart next() {
      SegmentPart rest = uncut.poll();
      if (rest == null) {
        return null;
      }
      long cut = new SyncPoints(rest.segment.data()).atOrAfter(rest.start + chunkSize);
      if (cut == SyncPoints.NONE) {
        return rest;
      }
      uncut.addFirst(new SegmentPart(rest.stream, rest.segment, cut, rest.end, false));
      return new SegmentPart(rest.stream, rest.segment, rest.start, cut, rest.isFirst);
    }
  }
}
