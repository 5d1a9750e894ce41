package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.pt.EventDecoder;
import dev.footfall.internal.pt.EventType;
import dev.footfall.internal.pt.SyncPoints;
import dev.footfall.internal.pt.TraceBytes;
import dev.footfall.internal.pt.TraceConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that decoding needs: the packets, how they were made, and the code that they ran through. */
public record Trace(
    String name, List<Stream> streams, TraceConfig config, TimeBase timeBase, CodeImage image) {
  /**
   * The packets of one CPU or of one thread.
   *
   * @param cpu -1 for a thread's stream
   */
  public record Stream(int cpu, Schedule schedule, List<Segment> segments) {}

  /** Times in the units of the {@link TimeBase}, both included. */
  public record Interval(long first, long last) {}

  /**
   * Packets with none missing between them.
   *
   * @param referenceTsc a reading of the counter from about then, for the bits that packets lack
   * @param followsLoss whether data that was meant to be recorded is missing before this
   */
  public record Segment(TraceBytes data, long referenceTsc, boolean followsLoss) {
    private static final int TSC_PACKET_BITS = 56;

    /** What to add to a TSC packet's value to get the whole counter. */
    long highBitsOf(long tsc) {
      long wrap = 1L << TSC_PACKET_BITS;
      return referenceTsc == 0 ? 0 : Math.max(0, (referenceTsc - tsc + wrap / 2) & -wrap);
    }
  }

  public Trace with(TraceConfig otherConfig, CodeImage otherImage) {
    return new Trace(name, streams, otherConfig, timeBase, otherImage);
  }

  /** The least and the greatest reading of the clock; null if there is none. */
  public @Nullable Interval times() {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (Stream stream : streams) {
      for (Segment segment : stream.segments) {
        SyncPoints syncPoints = new SyncPoints(segment.data);
        first = Math.min(first, time(segment, syncPoints.atOrAfter(0), EventType.SYNC, first));
        last =
            Math.max(
                last, time(segment, syncPoints.before(segment.data.size()), EventType.END, last));
      }
    }
    return first > last ? null : new Interval(first, last);
  }

  /** The time of the PSB at an offset, or the greatest long if it has none. */
  long timeAtSync(Segment segment, long sync) {
    return time(segment, sync, EventType.SYNC, Long.MAX_VALUE);
  }

  /** The time at the first event of a type after a PSB. */
  private long time(Segment segment, long sync, EventType wanted, long otherwise) {
    if (sync == SyncPoints.NONE) {
      return otherwise;
    }
    EventDecoder events = new EventDecoder(segment.data, config, sync);
    EventType type;
    do {
      type = events.next();
    } while (type != wanted && type != EventType.END);
    long tsc = events.clock().tsc();
    return events.clock().isAbsolute() ? timeBase.timeOf(segment.highBitsOf(tsc) + tsc) : otherwise;
  }

  public long size() {
    long size = 0;
    for (Stream stream : streams) {
      for (Segment segment : stream.segments) {
        size += segment.data.size();
      }
    }
    return size;
  }
}
