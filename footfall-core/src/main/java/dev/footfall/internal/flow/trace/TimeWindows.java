package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.pt.Batch;
import dev.footfall.internal.pt.EventDecoder;
import dev.footfall.internal.pt.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link TimeWindow} from each timestamp of a chunk to the next. A window is widened to
 * the image's nearest changes, so it stays the same while the image does. Only in a chunk during
 * which the image changes are the packets read ahead for the next timestamp.
 */
final class TimeWindows {
  private static final long UNREAD = Long.MIN_VALUE;

  private final Trace trace;
  private final SegmentPart chunk;
  private final CodeImage image;
  private long chunkEnd = UNREAD;
  private TimeWindow current = TimeWindow.ALL;

  /** The moments for which {@link #current} is the answer, whatever timestamp follows. */
  private long calmFrom = Long.MAX_VALUE;

  private long calmUntil;
  private @Nullable EventDecoder ahead;
  private int nextInBatch;
  private long aheadOffset = -1;
  private long aheadMoment;

  TimeWindows(Trace trace, SegmentPart chunk) {
    this.trace = trace;
    this.chunk = chunk;
    image = trace.image();
  }

  TimeWindow current() {
    return current;
  }

  /** The window before any timestamp. */
  TimeWindow beforeFirst() {
    if (trace.timeBase().datesCode() && image.changeAfter(CodeImage.ALWAYS) != Long.MAX_VALUE) {
      long until = image.changeAfter(momentAfter(chunk.start()) - 1);
      current = new TimeWindow(CodeImage.ALWAYS, until, false);
    }
    return current;
  }

  /** The window that the timestamp at {@code offset} opens, or null if it is the one before. */
  @Nullable TimeWindow after(long moment, long offset) {
    if ((moment >= calmFrom && moment < calmUntil) || !trace.timeBase().datesCode()) {
      return null;
    }
    long from = image.changeAtOrBefore(moment);
    long nextChange = image.changeAfter(moment);
    boolean isCalm = nextChange == Long.MAX_VALUE || nextChange >= chunkEnd();
    long until = isCalm ? nextChange : image.changeAfter(Math.max(moment, momentAfter(offset) - 1));
    calmFrom = isCalm ? from : Long.MAX_VALUE;
    calmUntil = until;
    TimeWindow window = new TimeWindow(from, until, until != nextChange);
    if (window.coversSameAs(current) && !window.startsAtTimestamp()) {
      return null;
    }
    current = window;
    return window;
  }

  TimeWindow justBefore(long moment) {
    return new TimeWindow(image.changeAtOrBefore(moment - 1), image.changeAfter(moment - 1), false);
  }

  private long chunkEnd() {
    if (chunkEnd == UNREAD) {
      boolean isLast = chunk.end() == Long.MAX_VALUE;
      chunkEnd = isLast ? Long.MAX_VALUE : trace.timeAtSync(chunk.segment(), chunk.end());
    }
    return chunkEnd;
  }

  /** The first timestamp after an offset, or the greatest long. Offsets never go back. */
  private long momentAfter(long offset) {
    if (ahead == null) {
      ahead = new EventDecoder(chunk.segment().data(), trace.config(), chunk.start());
    }
    while (aheadOffset <= offset) {
      Batch batch = ahead.batch();
      if (nextInBatch < batch.size()) {
        if (batch.codes[nextInBatch] == Batch.TIME) {
          note(batch.offset(nextInBatch), batch.values[nextInBatch]);
        }
        nextInBatch++;
        continue;
      }
      nextInBatch = 0;
      EventType type = ahead.next();
      if (type == EventType.SYNC && ahead.clock().isAbsolute()) {
        note(ahead.offset(), ahead.clock().tsc());
      } else if (type == EventType.END || ahead.syncOffset() > chunk.end()) {
        aheadOffset = Long.MAX_VALUE;
        aheadMoment = Long.MAX_VALUE;
      }
    }
    return aheadMoment;
  }

  private void note(long offset, long tsc) {
    aheadOffset = offset;
    aheadMoment = trace.timeBase().timeOf(chunk.segment().highBitsOf(tsc) + tsc);
  }
}
