package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;

/** {@code .eh_frame_hdr}: the linker's sorted index of {@code .eh_frame}. */
public final class EhFrameHeader {
  private static final int VERSION = 1;

  /** Signed 32-bit distances from the header: the only table that linkers write. */
  private static final int TABLE_ENCODING = 0x3b;

  private static final int ROW_SIZE = 8;

  private final long address;
  private final long ehFrameAddress;
  private final Bytes table;

  public EhFrameHeader(PlacedBytes section) {
    Cursor cursor = section.bytes().cursor(0);
    if (cursor.u8() != VERSION) {
      throw section.bytes().malformed(0, ".eh_frame_hdr has an unknown version");
    }
    int pointerEncoding = cursor.u8();
    int countEncoding = cursor.u8();
    boolean searchable = cursor.u8() == TABLE_ENCODING;
    address = section.address();
    ehFrameAddress = section.pointer(cursor, pointerEncoding);
    int rows = searchable ? cursor.count(section.pointer(cursor, countEncoding), ROW_SIZE) : 0;
    table = cursor.slice((long) rows * ROW_SIZE);
  }

  /** Where {@code .eh_frame} starts, for a file that has no section headers. */
  public long ehFrameAddress() {
    return ehFrameAddress;
  }

  boolean hasTable() {
    return table.size() > 0;
  }

  /** The address of the last FDE that starts at or before {@code code}, else of the first. */
  long fdeAddressFor(long code) {
    long low = 0;
    long high = table.size() / ROW_SIZE;
    while (high - low > 1) {
      long middle = (low + high) >>> 1;
      if (table.i32(middle * ROW_SIZE) <= code - address) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return address + table.i32(low * ROW_SIZE + Integer.BYTES);
  }
}
