package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.util.List;

/** Reads records that are in no file yet, such as those in a kernel's ring. One thread's own. */
public final class LiveRecords {

  /** Fields that follow the copy of the stack in a sample. */
  private static final long AFTER_STACK = -(SampleField.STACK_USER << 1) & ~SampleField.IDENTIFIER;

  private final PerfRecord record;
  private final Sample sample;
  private final byte[] buffer = new byte[RecordEncoder.MAX_RECORD_SIZE];
  private final ByteSink trimmed = new ByteSink();
  private RecordStream stream = new RecordStream(Bytes.EMPTY, 0, new LongArrayList());

  public LiveRecords(List<DeclaredEvent> events) {
    EventTable table = new EventTable();
    for (DeclaredEvent event : events) {
      ByteSink ids = new ByteSink();
      event.ids().forEach(ids::u64);
      table.add(Bytes.of("event", event.attr().toArray()), Bytes.of("ids", ids.toArray()));
    }
    record = new PerfRecord(table);
    sample = new Sample(table, new DeferredChains());
  }

  /** The size of the record at an offset, of which only the header need be there. */
  public static int sizeAt(Bytes records, long offset) {
    return records.u16(offset + PerfRecord.SIZE_FIELD);
  }

  /** Makes the record at an offset the current one. */
  public PerfRecord moveTo(Bytes records, long offset) {
    if (!stream.bytes().equals(records)) {
      stream = new RecordStream(records, 0, stream.sideband());
    }
    record.window().forget(); // it may have read ahead of what the kernel had written
    record.moveTo(stream, offset);
    return record;
  }

  /** The fields of the current record, which is a sample. */
  public Sample sample() {
    return sample.read(record);
  }

  /**
   * Writes the current record. The kernel pads a copy of the stack to the size that was asked for;
   * that padding, and what lies above the {@link StackTop}, is left out, which often saves nine
   * tenths of a recording.
   */
  public void copyTo(ByteSink out) {
    Event event = record.type() == RecordType.SAMPLE ? record.event() : null;
    long stack = -1;
    if (event != null
        && event.attr().samples(SampleField.STACK_USER)
        && !event.attr().samples(AFTER_STACK)) {
      stack = sample().userStackOffset() - record.offset();
    }
    if (stack < 0 || stack == record.size()) {
      record.bytes().copy(record.offset(), buffer, 0, record.size());
      out.bytes(buffer, 0, record.size());
      return;
    }
    int used = (int) StackTop.lengthIn(sample) & -Long.BYTES;
    int end = (int) stack + used;
    record.bytes().copy(record.offset(), buffer, 0, end);
    trimmed.clear();
    trimmed.bytes(buffer, 0, end).patch((int) stack - Long.BYTES, used, Long.BYTES);
    if (used > 0) {
      trimmed.u64(used);
    }
    out.bytes(trimmed.patch(PerfRecord.SIZE_FIELD, trimmed.size(), Short.BYTES));
  }
}
