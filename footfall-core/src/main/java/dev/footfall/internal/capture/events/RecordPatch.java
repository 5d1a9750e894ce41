package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A copy of one of the kernel's records that can be changed, which a ring cannot. It knows where
 * the fields are that {@link Counters} gives all its events.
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

  /** The changed record, at offset 0. */
  final Bytes bytes = Bytes.of("a record of the kernel", copy);

  private int size;

  /** The id of the counter that wrote a record. */
  static long idOf(Bytes records, long offset) {
    boolean isSample = records.i32(offset) == RecordType.SAMPLE;
    return records.u64(
        offset + (isSample ? SAMPLE_ID : LiveRecords.sizeAt(records, offset) - Long.BYTES));
  }

  RecordPatch load(Bytes records, long offset) {
    size = LiveRecords.sizeAt(records, offset);
    records.copy(offset, buffer, 0, size);
    MemorySegment.copy(buffer, 0, copy, ValueLayout.JAVA_BYTE, 0, size);
    return this;
  }

  RecordPatch set(int field, long value) {
    copy.set(ValueLayout.JAVA_LONG_UNALIGNED, field, value);
    return this;
  }

  /** Makes it a record of another counter. */
  RecordPatch setId(long id) {
    return switch (bytes.i32(0)) {
      case RecordType.SAMPLE -> set(SAMPLE_ID, id);
      case RecordType.LOST -> set(BODY, id).set(size - Long.BYTES, id);
      default -> // THROTTLE or UNTHROTTLE: time, id, stream id
          set(BODY + Long.BYTES, id).set(BODY + 2 * Long.BYTES, id).set(size - Long.BYTES, id);
    };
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
