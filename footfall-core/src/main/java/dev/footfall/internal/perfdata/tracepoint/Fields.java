package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import java.util.HexFormat;

/** Reads a record's fields by their declared types. */
final class Fields {
  private Fields() {}

  /** A number, a string, or the bytes of any other array in hexadecimal. */
  static Object value(Slot slot, Bytes raw) {
    boolean dynamic = slot.type().startsWith("__data_loc");
    if (!dynamic
        && slot.length() == 0
        && Integer.bitCount(slot.size()) == 1
        && slot.size() <= Long.BYTES) {
      return integer(slot, raw);
    }
    Bytes array = dynamic ? slot.string(raw) : raw.slice(slot.offset(), slot.size());
    return slot.type().contains("char") && !slot.type().contains("unsigned")
        ? array.paddedString(0, array.size())
        : HexFormat.of().formatHex(array.toArray(0, array.size()));
  }

  static long element(Slot array, long index, Bytes raw) {
    int size = array.length() == 0 ? 0 : array.size() / array.length();
    if (index < 0 || index >= array.length() || size == 0 || size > Long.BYTES) {
      throw new PrintArgument.Unsupported();
    }
    return integer(array.element((int) index, size), raw);
  }

  private static long integer(Slot slot, Bytes raw) {
    int unused = Long.SIZE - Byte.SIZE * slot.size();
    return slot.signed() ? slot.number(raw) << unused >> unused : slot.number(raw);
  }
}
