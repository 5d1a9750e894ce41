package dev.footfall.internal.flow.trace.perf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.pt.SyncPoints;
import dev.footfall.internal.pt.TraceBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Joins the buffers that perf copied out of one AUX area, where they belong together. */
final class AuxStream {
  /** perf pads each buffer with up to this many zeros. */
  private static final int MOST_PADDING = Long.BYTES - 1;

  /** A PSB that is not the shared one differs within a few packets. */
  private static final long MOST_COMPARISONS_A_BYTE = 16;

  /** {@code position} counts all the bytes that the processor wrote before these. */
  private record Buffer(long position, long referenceTsc, Bytes data) {}

  final int cpu;
  private final List<Buffer> buffers = new ArrayList<>();

  /** The positions at which the area was full, so that tracing stopped for a while. */
  private final TreeSet<Long> losses = new TreeSet<>();

  private final List<Trace.Segment> segments = new ArrayList<>();
  private final List<Bytes> pieces = new ArrayList<>();
  private long referenceTsc;
  private boolean followsLoss;
  private int tid = -1;

  AuxStream(int cpu) {
    this.cpu = cpu;
  }

  /** The traced thread; for a CPU, only the one that perf started or attached to. */
  int tid() {
    return tid;
  }

  void add(long position, long reference, int thread, Bytes data) {
    if (data.size() > 0) {
      buffers.add(new Buffer(position, reference, data));
      tid = thread;
    }
  }

  void addLoss(long position) {
    losses.add(position);
  }

  /** Call this once, after all records. */
  List<Trace.Segment> segments(boolean snapshots) {
    for (int i = 0; i < buffers.size(); i++) {
      Buffer buffer = buffers.get(i);
      if (snapshots) {
        addSnapshot(buffer.data);
      } else {
        long advance = i + 1 < buffers.size() ? buffers.get(i + 1).position - buffer.position : 0;
        addContinuation(buffer, advance);
      }
      referenceTsc = buffer.referenceTsc;
    }
    if (followsLoss && pieces.isEmpty()) {
      Bytes last = buffers.getLast().data;
      pieces.add(last.slice(last.size(), 0));
    }
    endSegment(false);
    return segments;
  }

  /** {@code advance} is how far on the next buffer starts, which tells data from padding. */
  private void addContinuation(Buffer buffer, long advance) {
    long size = buffer.data.size();
    size = advance > 0 && advance < size && advance >= size - MOST_PADDING ? advance : size;
    long done = 0;
    referenceTsc = buffer.referenceTsc;
    for (long loss : losses.tailSet(buffer.position, false)) {
      long offset = loss - buffer.position;
      if (offset < 0 || offset > size) {
        break;
      }
      addPiece(buffer.data.slice(done, offset - done));
      endSegment(true);
      done = offset;
    }
    addPiece(buffer.data.slice(done, size - done));
    if (advance > size) {
      endSegment(true);
    }
  }

  /**
   * A snapshot that soon follows another repeats the end of it. They are joined at a shared PSB.
   */
  private void addSnapshot(Bytes snapshot) {
    long start = syncPoints(snapshot).atOrAfter(0);
    long shared =
        pieces.isEmpty() || start == SyncPoints.NONE ? SyncPoints.NONE : find(snapshot, start);
    if (shared == SyncPoints.NONE) {
      endSegment(false);
      addPiece(snapshot);
    } else if (snapshot.size() - start > pieces.getLast().size() - shared - Long.BYTES) {
      addPiece(pieces.removeLast().slice(0, shared));
      addPiece(snapshot.slice(start, snapshot.size() - start));
    }
  }

  /** The PSB from which on the last piece is the same as {@code snapshot} from {@code start} on. */
  private long find(Bytes snapshot, long start) {
    Bytes earlier = pieces.getLast();
    SyncPoints candidates = syncPoints(earlier);
    // Both bounds keep the work in proportion to the snapshot. It ends no sooner than the last did.
    long earliest = earlier.size() - (snapshot.size() - start) - MOST_PADDING;
    long comparisons = MOST_COMPARISONS_A_BYTE * snapshot.size();
    for (long at = candidates.atOrAfter(earliest);
        at != SyncPoints.NONE && comparisons > 0;
        at = candidates.atOrAfter(at + 1)) {
      long length = Math.min(earlier.size() - at, snapshot.size() - start);
      long same = 0;
      while (same < length && earlier.u8(at + same) == snapshot.u8(start + same)) {
        same++;
      }
      comparisons -= same;
      if (same == length || (length - same <= MOST_PADDING && isZero(earlier, at + same))) {
        return at;
      }
    }
    return SyncPoints.NONE;
  }

  private static boolean isZero(Bytes data, long from) {
    for (long at = from; at < data.size(); at++) {
      if (data.u8(at) != 0) {
        return false;
      }
    }
    return true;
  }

  private static SyncPoints syncPoints(Bytes data) {
    return new SyncPoints(new TraceBytes(List.of(data)));
  }

  private void addPiece(Bytes piece) {
    if (piece.size() > 0) {
      pieces.add(piece);
    }
  }

  private void endSegment(boolean byLoss) {
    if (!pieces.isEmpty()) {
      segments.add(new Trace.Segment(new TraceBytes(pieces), referenceTsc, followsLoss));
      pieces.clear();
      followsLoss = false;
    }
    followsLoss |= byLoss;
  }
}
