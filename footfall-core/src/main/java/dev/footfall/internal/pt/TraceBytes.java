package dev.footfall.internal.pt;

import dev.footfall.internal.bytes.Bytes;
import java.util.Arrays;
import java.util.List;

/** Trace data with nothing missing, which may lie in pieces that end in the middle of a packet. */
public final class TraceBytes {
  private final List<Bytes> pieces;

  /** Where each piece starts, and then the size. */
  private final long[] starts;

  /** Joins pieces, of which at least one is given and only a sole one may be empty. */
  public TraceBytes(List<Bytes> pieces) {
    this.pieces = List.copyOf(pieces);
    starts = new long[pieces.size() + 1];
    for (int i = 0; i < pieces.size(); i++) {
      starts[i + 1] = starts[i] + pieces.get(i).size();
    }
  }

  public long size() {
    return starts[pieces.size()];
  }

  /** A message that names the file, and the place in it that {@code offset} corresponds to. */
  public String describe(long offset, String problem) {
    int piece = pieceAt(offset);
    return String.valueOf(
        pieces.get(piece).malformed(offset - starts[piece], problem).getMessage());
  }

  void copy(long offset, byte[] target, int length) {
    for (int done = 0, piece = pieceAt(offset); done < length; piece++) {
      long from = offset + done;
      int count = (int) Math.min(length - done, starts[piece + 1] - from);
      pieces.get(piece).copy(from - starts[piece], target, done, count);
      done += count;
    }
  }

  private int pieceAt(long offset) {
    int found = Arrays.binarySearch(starts, 0, pieces.size(), offset);
    return found >= 0 ? found : -found - 2;
  }
}
