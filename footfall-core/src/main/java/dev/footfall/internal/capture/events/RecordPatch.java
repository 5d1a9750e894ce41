package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A copy of one of the kernel's records that can be changed, which a ring cannot. It knows where
 * the fields are that {@link EventSet} gives all its events.
 */
final class RecordPatch {
  static final int BODY = 8;
  static final int SAMPLE_ID = 8;
  static final int SAMPLE_TID = 28;
  static final int SAMPLE_TIME = 32;

  /** Of the events that {@link Events} chooses. */
  static final int SAMPLE_PERIOD = 40;

  static final int LOST_COUNT = 16;

  // Of FORK and EXIT records.
  static final int TASK_TID = 16;
  static final int TASK_PARENT_TID = 20;
  static final int TASK_TIME = 24;

  private final byte[] buffer = new byte[RecordEncoder.MAX_RECORD_SIZE];
  private final MemorySegment copy = Arena.ofAuto().allocate(buffer.length, Long.BYTES);

  private final ByteBuffer changeable = copy.asByteBuffer().order(ByteOrder.nativeOrder());

  /** The changed record, at offset 0. */
  final Bytes bytes = Bytes.of("a record of the kernel", copy);

  private int size;

  /** Makes the record at an offset one of another counter. */
  static void setId(ByteBuffer records, int at, int size, long id) {
    int type = records.getInt(at);
    records.putLong(at + (type == RecordType.SAMPLE ? SAMPLE_ID : size - Long.BYTES), id);
    if (type == RecordType.LOST) {
      records.putLong(at + BODY, id);
    } else if (type == RecordType.THROTTLE || type == RecordType.UNTHROTTLE) {
      // After the time come the id and that of the stream.
      records.putLong(at + BODY + Long.BYTES, id).putLong(at + BODY + 2 * Long.BYTES, id);
    }
  }

  RecordPatch load(Bytes records, long offset) {
    size = LiveRecords.sizeAt(records, offset);
    records.copy(offset, buffer, 0, size);
    changeable.put(0, buffer, 0, size);
    return this;
  }

  RecordPatch set(int field, long value) {
    changeable.putLong(field, value);
    return this;
  }

  RecordPatch setId(long id) {
    setId(changeable, 0, size, id);
    return this;
  }

  /**
   * Moves all its times.
   *
   * @param timeFromEnd where a record that is no sample has its time
   */
  RecordPatch shiftTimes(long nanoseconds, int timeFromEnd) {
    int type = bytes.i32(0);
    add(type == RecordType.SAMPLE ? SAMPLE_TIME : size - timeFromEnd, nanoseconds);
    if (type == RecordType.FORK || type == RecordType.EXIT) {
      add(TASK_TIME, nanoseconds);
    } else if (type == RecordType.THROTTLE || type == RecordType.UNTHROTTLE) {
      add(BODY, nanoseconds);
    }
    return this;
  }

  private void add(int field, long amount) {
    set(field, bytes.u64(field) + amount);
  }
}
