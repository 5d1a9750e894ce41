package dev.footfall.internal.runtime.named;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.OwnRecord;
import dev.footfall.internal.perfdata.PerfRecord;

/**
 * Carries a part of a table of frames in an {@link OwnRecord}. The label's lowest byte is the
 * table's number, and the rest counts the entries before this part.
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

  private static final OwnRecord RECORD = new OwnRecord("footfFRM", VERSION);

  private FrameRecord() {}

  static void write(TableId table, int entriesBefore, ByteSink entries, ByteSink recording) {
    RECORD.write(table.number() | entriesBefore << Byte.SIZE, entries.toArray(), recording);
  }

  static boolean isOf(TableId table, PerfRecord record) {
    return RECORD.includes(record) && (OwnRecord.labelOf(record) & 0xff) == table.number();
  }

  static int entriesBefore(PerfRecord record) {
    return OwnRecord.labelOf(record) >>> Byte.SIZE;
  }
}
