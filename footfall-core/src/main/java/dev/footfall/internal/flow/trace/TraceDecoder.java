package dev.footfall.internal.flow.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Decodes a trace. Streams of threads are told one after another. Streams of CPUs are interleaved
 * by time at context switches, so that each thread's flow is in order wherever it ran.
 */
public final class TraceDecoder {
  private static final int CHUNK_SIZE = 128 << 10;
  private static final int CHUNKS_AHEAD_A_THREAD = 3;

  /** A feed that is stopped at a turn. */
  private record Waiting(long time, int rank, Feed feed) implements Comparable<Waiting> {
    @Override
    public int compareTo(Waiting other) {
      return time != other.time ? Long.compare(time, other.time) : rank - other.rank;
    }
  }

  private final Trace trace;
  private final int threads;
  private final int chunkSize;

  public TraceDecoder(Trace trace, int threads) {
    this(trace, threads, CHUNK_SIZE);
  }

  /** A chunk ends at the first PSB that is {@code chunkSize} bytes or more from its start. */
  public TraceDecoder(Trace trace, int threads, int chunkSize) {
    this.trace = trace;
    this.threads = (int) Math.min(threads, 1 + trace.size() / chunkSize);
    this.chunkSize = chunkSize;
  }

  /** Tells {@code listener} the whole flow, and returns what was missing from it. */
  public GapLog decode(FlowListener listener) {
    GapLog gaps = new GapLog();
    try (Workshop workshop = new Workshop(trace, listener.wantsTime(), threads)) {
      PriorityQueue<Waiting> queue = new PriorityQueue<>();
      List<List<Trace.Stream>> groups = groups();
      int lookahead = Math.max(1, CHUNKS_AHEAD_A_THREAD * threads / groups.size());
      for (List<Trace.Stream> group : groups) {
        Feed feed = new Feed(new SegmentPart.Cutter(group, chunkSize), workshop, lookahead);
        queue.add(new Waiting(Long.MIN_VALUE, queue.size(), feed));
      }
      for (Waiting first = queue.poll(); first != null; first = queue.poll()) {
        long until = queue.isEmpty() ? Long.MAX_VALUE : queue.element().time;
        Tape tape = first.feed.tape();
        for (; tape != null && tape.nextTurn() <= until; tape = first.feed.tape()) {
          tape.play(listener, until, gaps);
        }
        if (tape != null) {
          queue.add(new Waiting(tape.nextTurn(), first.rank, first.feed));
        }
      }
    }
    return gaps;
  }

  private List<List<Trace.Stream>> groups() {
    List<Trace.Stream> ofThreads = new ArrayList<>();
    List<List<Trace.Stream>> groups = new ArrayList<>();
    for (Trace.Stream stream : trace.streams()) {
      if (stream.cpu() < 0) {
        ofThreads.add(stream);
      } else {
        groups.add(List.of(stream));
      }
    }
    if (groups.isEmpty() || !ofThreads.isEmpty()) {
      groups.add(ofThreads);
    }
    return groups;
  }
}
