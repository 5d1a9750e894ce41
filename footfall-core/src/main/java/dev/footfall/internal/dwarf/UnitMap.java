package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.tables.RangeIndex;

/**
 * Finds the unit that covers an address. {@code .debug_aranges} is quickest, but clang writes none,
 * so after a miss the units that it leaves out are asked themselves. Thread-safe.
 */
final class UnitMap {
  private static final int ARANGES_VERSION = 2;

  private final InfoSection info;
  private final LongHashSet listedUnits = new LongHashSet();
  private final RangeIndex listed;
  private final Lazy<RangeIndex> unlisted = new Lazy<>(this::indexUnlisted);

  UnitMap(InfoSection info, Bytes aranges) {
    this.info = info;
    LongArrayList triples = new LongArrayList();
    try {
      for (Cursor in = aranges.cursor(0); in.hasRemaining(); ) {
        readSet(in, triples);
      }
    } catch (FootfallException e) {
      info.context.damaged(e);
    }
    listed = index(triples);
  }

  /** The offset of the unit, or {@link RangeIndex#NONE}. */
  long unitAt(long address) {
    long offset = listed.find(address);
    return offset != RangeIndex.NONE ? offset : unlisted.get().find(address);
  }

  private void readSet(Cursor in, LongArrayList triples) {
    long setStart = in.position();
    int offsetSize = Encoding.readOffsetSize(in);
    long end = Encoding.readEnd(in, offsetSize);
    if (end > in.position() && in.u16() == ARANGES_VERSION) {
      long unit = in.unsigned(offsetSize);
      int addressSize = in.u8();
      in.skip(1); // segment size
      long pairSize = 2L * addressSize;
      in.skip((setStart - in.position()) & (pairSize - 1));
      while (in.position() + pairSize <= end) {
        long start = in.unsigned(addressSize);
        long length = in.unsigned(addressSize);
        if (length != 0 && info.context.isCode(start)) {
          triples.add(start, start + length);
          triples.add(unit);
          listedUnits.add(unit);
        }
      }
    }
    in.seek(end);
  }

  private RangeIndex indexUnlisted() {
    LongArrayList triples = new LongArrayList();
    for (long offset : info.unitOffsets()) {
      try {
        if (!listedUnits.contains(offset)) {
          for (AddressRange range : info.unit(offset).root().rangesToKeep()) {
            triples.add(range.start(), range.end());
            triples.add(offset);
          }
        }
      } catch (FootfallException e) {
        info.context.damaged(e);
      }
    }
    return index(triples);
  }

  /** Backwards, so that of the units with a copy of one function the first wins, as in linking. */
  private static RangeIndex index(LongArrayList triples) {
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (int i = triples.size() - 3; i >= 0; i -= 3) {
      ranges.add(triples.get(i), triples.get(i + 1), triples.get(i + 2));
    }
    return ranges.build();
  }
}
