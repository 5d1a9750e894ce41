package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Text;

/**
 * Bytes that know where they are loaded, which is what a pointer among them may be relative to.
 *
 * @param pointerSize in bytes
 */
public record PlacedBytes(Bytes bytes, long address, int pointerSize) {
  /** The encoding of a pointer that is left out. */
  static final int OMITTED = 0xff;

  /** The encoding of a plain address. */
  static final int ABSOLUTE = 0x00;

  private static final int FORMAT_MASK = 0x0f;
  private static final int ULEB128 = 0x01;
  private static final int UDATA2 = 0x02;
  private static final int UDATA4 = 0x03;
  private static final int UDATA8 = 0x04;
  private static final int SIGNED = 0x08;
  private static final int SLEB128 = 0x09;
  private static final int SDATA2 = 0x0a;
  private static final int SDATA4 = 0x0b;
  private static final int SDATA8 = 0x0c;

  private static final int BASE_MASK = 0x70;
  private static final int FROM_HERE = 0x10;
  private static final int FROM_DATA = 0x30;
  private static final int ALIGNED = 0x50;

  public PlacedBytes slice(long offset, long length) {
    return new PlacedBytes(bytes.slice(offset, length), address + offset, pointerSize);
  }

  /**
   * Reads a pointer in a {@code DW_EH_PE} encoding from a cursor over these bytes. Zero stays zero,
   * and an indirect pointer gives the address of its slot.
   */
  public long pointer(Cursor cursor, int encoding) {
    if (encoding == OMITTED) {
      return 0;
    }
    long here = address + cursor.position();
    long base =
        switch (encoding & BASE_MASK) {
          case ABSOLUTE -> 0;
          case FROM_HERE -> here;
          case FROM_DATA -> address;
          case ALIGNED -> {
            cursor.skip(-here & (pointerSize - 1));
            yield 0;
          }
          default -> throw cursor.malformed(unknown(encoding));
        };
    long value = number(cursor, encoding);
    long pointer = value == 0 ? 0 : base + value;
    return pointerSize == Integer.BYTES ? Integer.toUnsignedLong((int) pointer) : pointer;
  }

  /** Reads a number in the format of {@code encoding}, relative to nothing. */
  long number(Cursor cursor, int encoding) {
    return switch (encoding & FORMAT_MASK) {
      case ABSOLUTE, SIGNED -> cursor.unsigned(pointerSize);
      case ULEB128 -> cursor.uleb128();
      case UDATA2 -> cursor.u16();
      case UDATA4 -> cursor.u32();
      case UDATA8, SDATA8 -> cursor.u64();
      case SLEB128 -> cursor.sleb128();
      case SDATA2 -> (short) cursor.u16();
      case SDATA4 -> cursor.i32();
      default -> throw cursor.malformed(unknown(encoding));
    };
  }

  private static String unknown(int encoding) {
    return "the pointer encoding " + Text.hex(encoding) + " is not supported";
  }
}
