package dev.footfall.internal.analysis.trace;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.GapLog;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.model.trace.TraceListing;
import dev.footfall.internal.pt.PacketClock;
import dev.footfall.internal.pt.PacketDecoder;
import dev.footfall.internal.pt.PacketText;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.internal.pt.SyncPoints;
import dev.footfall.internal.pt.TraceBytes;

/** Lists a trace's packets, which needs no code. */
public final class PacketWalk {
  private final Trace trace;
  private final boolean withTimes;
  private final TraceListing.Packets listing;
  private final GapLog gaps = new GapLog();

  private PacketWalk(Trace trace, boolean withTimes, TraceListing.Packets listing) {
    this.trace = trace;
    this.withTimes = withTimes;
    this.listing = listing;
  }

  /** With {@code withTimes}, each change of the estimated TSC follows the packet that caused it. */
  public static GapLog list(
      Trace trace, boolean withTimes, TraceListing.Packets listing, Diagnostics diagnostics) {
    PacketWalk walk = new PacketWalk(trace, withTimes, listing);
    for (Trace.Stream stream : trace.streams()) {
      for (Trace.Segment segment : stream.segments()) {
        ThreadId thread = stream.schedule().first();
        if (stream.cpu() >= 0 || !thread.equals(ThreadId.SOLE)) {
          listing.event(stream.cpu() >= 0 ? "cpu " + stream.cpu() : "thread " + thread.tid());
        }
        walk.list(segment.data());
      }
    }
    walk.gaps.report(trace.name(), diagnostics);
    return walk.gaps;
  }

  private void list(TraceBytes data) {
    SyncPoints syncPoints = new SyncPoints(data);
    PacketDecoder packets = new PacketDecoder(data, trace.config());
    PacketText text = new PacketText();
    PacketClock clock = new PacketClock(trace.config());
    for (long sync = syncPoints.atOrAfter(0); sync != SyncPoints.NONE; ) {
      packets.seek(sync);
      PacketType type = packets.next();
      for (; type != PacketType.END && !type.isFailure(); type = packets.next()) {
        sync = type == PacketType.PSB ? packets.offset() : sync;
        listing.packet(packets.offset(), type.label(), text.describe(type, packets));
        long before = clock.tsc();
        clock.update(type, packets.payload());
        if (withTimes && clock.tsc() != before) {
          listing.event("ticks " + clock.tsc());
        }
      }
      if (type == PacketType.END) {
        return;
      }
      FlowGap gap =
          new FlowGap(FlowGap.Kind.BAD_PACKET, data, packets.offset(), packets.problem(type));
      gaps.add(gap);
      listing.event(gap.text());
      sync = syncPoints.afterFailure(packets.offset(), sync);
    }
  }
}
