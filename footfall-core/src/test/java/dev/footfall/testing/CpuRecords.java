package dev.footfall.testing;

import static dev.footfall.internal.perfdata.SampleField.ADDR;
import static dev.footfall.internal.perfdata.SampleField.ID;
import static dev.footfall.internal.perfdata.SampleField.IDENTIFIER;
import static dev.footfall.internal.perfdata.SampleField.IP;
import static dev.footfall.internal.perfdata.SampleField.STREAM_ID;
import static dev.footfall.internal.perfdata.SampleField.TID;
import static dev.footfall.internal.perfdata.SampleField.TIME;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;

/** Makes up records of a chosen CPU. Those that footfall makes up are all of CPU 0. */
public final class CpuRecords {
  private static final long BEFORE_CPU = IDENTIFIER | IP | TID | TIME | ADDR | ID | STREAM_ID;

  private CpuRecords() {}

  /** The event must have the CPU in its samples and in its other records. */
  public static RecordEncoder encoder(PerfDataWriter writer, DeclaredEvent event, int cpu) {
    EventAttr attr = event.attr().toAttr();
    return new RecordEncoder(
        event,
        record -> {
          boolean isSample = Bytes.of("record", record.toArray()).u32(0) == RecordType.SAMPLE;
          int offset =
              isSample
                  ? Long.BYTES * (1 + Long.bitCount(attr.sampleType() & BEFORE_CPU))
                  : record.size() - Long.BYTES * (attr.samples(IDENTIFIER) ? 2 : 1);
          writer.write(record.patch(offset, cpu, Integer.BYTES));
        });
  }
}
