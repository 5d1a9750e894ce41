package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;

/**
 * The header of a unit. Offsets are in {@code .debug_info}.
 *
 * @param splitId what joins a skeleton to its split unit in DWARF 5, otherwise 0
 */
record UnitHeader(
    long offset,
    long rootOffset,
    long end,
    Encoding encoding,
    long abbreviationOffset,
    long splitId) {
  private static final int COMPILE = 1;
  private static final int TYPE = 2;
  private static final int SKELETON = 4;
  private static final int SPLIT_COMPILE = 5;
  private static final int SPLIT_TYPE = 6;

  static UnitHeader read(Bytes info, long offset) {
    Cursor in = info.cursor(offset);
    int offsetSize = Encoding.readOffsetSize(in);
    long end = Encoding.readEnd(in, offsetSize);
    int version = Encoding.readVersion(in);
    int kind = version >= 5 ? in.u8() : COMPILE;
    int addressSize = version >= 5 ? in.u8() : 0;
    long abbreviations = in.unsigned(offsetSize);
    if (version < 5) {
      addressSize = in.u8();
    }
    if (addressSize != Short.BYTES && addressSize != Integer.BYTES && addressSize != Long.BYTES) {
      throw in.malformed("an address cannot have " + addressSize + " bytes");
    }
    long splitId = kind == SKELETON || kind == SPLIT_COMPILE ? in.u64() : 0;
    if (kind == TYPE || kind == SPLIT_TYPE) {
      in.skip(Long.BYTES + (long) offsetSize); // signature, and the type's offset
    }
    Encoding encoding = new Encoding(version, addressSize, offsetSize);
    return new UnitHeader(offset, in.position(), end, encoding, abbreviations, splitId);
  }
}
