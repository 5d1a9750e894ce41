package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Cursor;

/**
 * Maps offsets in bytecode or machine code to positions. A position has a character's offset in the
 * source, and the number of the inlined call that it belongs to.
 */
final class PositionTable {
  /** No character of no inlined call. */
  static final long NOWHERE = 0;

  static final PositionTable EMPTY = new PositionTable();

  private static final int OFFSET_BITS = 30;
  private static final int INLINING_BITS = 16;

  private final IntArrayList offsets = new IntArrayList();
  private final LongArrayList positions = new LongArrayList();

  /** Reads a table, which is a row of pairs of differences. */
  static PositionTable read(Heap heap, long array) {
    // Bytecode has a small integer or undefined in its place, until V8 needs the positions.
    if (!Heap.isPointer(array) || heap.typeOf(array) == heap.layout.oddballType) {
      return EMPTY;
    }
    PositionTable table = new PositionTable();
    int offset = -1;
    long position = 0;
    for (Cursor in = heap.byteArray(array).cursor(0); in.hasRemaining(); ) {
      offset += (int) (in.uleb128() >>> (heap.layout.hasPositionFlags ? 2 : 1));
      long zigzag = in.uleb128();
      position += (zigzag >>> 1) ^ -(zigzag & 1);
      table.add(offset, position);
    }
    return table;
  }

  /** A position holds from its offset to the next. */
  void add(int offset, long position) {
    offsets.add(offset);
    positions.add(position);
  }

  static long position(int character, int inlining) {
    return (inlining + 1L) << (1 + OFFSET_BITS) | (character + 1L) << 1;
  }

  /** -1 if unknown. The lowest bit marks a position in V8's own source. */
  static int characterOf(long position) {
    return (position & 1) != 0 ? -1 : (int) (position >>> 1 & ((1 << OFFSET_BITS) - 1)) - 1;
  }

  /** -1 in the outermost function. */
  static int inliningOf(long position) {
    return (int) (position >>> (1 + OFFSET_BITS) & ((1 << INLINING_BITS) - 1)) - 1;
  }

  int size() {
    return offsets.size();
  }

  /** How many entries are at or before an offset. It is a row's number, where row 0 is nowhere. */
  int rowAt(int offset) {
    int low = 0;
    int high = offsets.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (offsets.get(middle) <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  long positionOf(int row) {
    return row == 0 ? NOWHERE : positions.get(row - 1);
  }
}
