package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.CopiedBlob;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A blob that samples point to: the copy of it, and how much of that the current file has. */
final class KeptBlob {
  static final int NO_FILE = -1;

  /** One function in a file: a compiled method, or one routine of the JVM's own code. */
  static final class Piece {
    final String name;
    final int offset;
    final int size;
    final BitSet writtenPlaces = new BitSet(0);
    int outline;

    /** How many of the file's samples were taken in it. */
    int hits;

    boolean hasCode;

    Piece(String name, int offset, int size) {
      this.name = name;
      this.offset = offset;
      this.size = size;
    }
  }

  final Blob blob;
  final List<Piece> pieces = new ArrayList<>(1);

  /** Null for a compiler's buffer, and once the blob has gone. */
  @Nullable CopiedBlob copy;

  /** The round in which the copy was made. */
  long copiedAt;

  /** The last file that was told of it. */
  int file = NO_FILE;

  /** The JVM has freed it within this round, so its methods' addresses may be those of others. */
  boolean freed;

  KeptBlob(Blob blob, long copiedAt) {
    this.blob = blob;
    this.copiedAt = copiedAt;
  }

  int hits() {
    int sum = 0;
    for (Piece piece : pieces) {
      sum += piece.hits;
    }
    return sum;
  }
}
