package dev.footfall.internal.runtime.named;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;

/**
 * Carries a part of a frame table in an EVENT_TYPE record, which perf skips.
 *
 * <pre>
 * 0 u64 magic   8 u8 zero   9 u8 version   10 u16 length   12 u8 table   13 u24 entries before
 * </pre>
 */
final class FrameRecord {
  static final int VERSION = 1;

  /** The tag of an entry that is a string. Those of frames are {@link FrameKind}'s. */
  static final int STRING = 0;

  /** The tag of a frame that has no name, but the number of a string that says why. */
  static final int UNNAMED = 4;

  /** The tag of a message for the user. It is not counted among the entries. */
  static final int NOTE = 5;

  /** The number of the string that stands for no file. */
  static final int NO_STRING = 0;

  private static final long MAGIC = 0x4d524666746f6f66L; // "footfFRM"
  private static final int VERSION_FIELD = 9;
  private static final int LENGTH_FIELD = 10;
  private static final int TABLE_FIELD = 12;
  private static final int ENTRIES = 16;

  private FrameRecord() {}

  static void write(FrameTable table, int entriesBefore, ByteSink entries, ByteSink recording) {
    int padding = -entries.size() & (Long.BYTES - 1);
    int size = PerfRecord.HEADER_SIZE + ENTRIES + entries.size() + padding;
    recording.u32(RecordType.EVENT_TYPE).u16(0).u16(size);
    recording.u64(MAGIC).u8(0).u8(VERSION).u16(entries.size());
    recording.u32(table.number() | entriesBefore << Byte.SIZE).bytes(entries).zeros(padding);
  }

  static boolean isOf(FrameTable table, PerfRecord record) {
    return record.type() == RecordType.EVENT_TYPE
        && record.body().size() >= ENTRIES
        && record.body().u64(0) == MAGIC
        && record.body().u8(TABLE_FIELD) == table.number();
  }

  static int version(Bytes body) {
    return body.u8(VERSION_FIELD);
  }

  static int entriesBefore(Bytes body) {
    return body.i32(TABLE_FIELD) >>> Byte.SIZE;
  }

  static Bytes entries(Bytes body) {
    return body.slice(ENTRIES, body.u16(LENGTH_FIELD));
  }
}
