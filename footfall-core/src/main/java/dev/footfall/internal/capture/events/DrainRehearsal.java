package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Has the JVM compile the code that empties rings, by running it on made-up samples. A hot probe's
 * first hits come several times as fast as the interpreter can move them, and would be lost.
 */
public final class DrainRehearsal {
  /** Over twice what the JVM takes as a reason to compile. */
  private static final int PASSES = 600;

  private static final long FIELDS =
      SampleField.IDENTIFIER
          | SampleField.IP
          | SampleField.TID
          | SampleField.TIME
          | SampleField.CALLCHAIN
          | SampleField.STACK_USER;

  private static final int SAMPLE_SIZE = 128;
  private static final int COPY_SIZE = 64;

  private DrainRehearsal() {}

  public static void run() {
    EventAttr layout = Events.dummy().samples(FIELDS).toAttr();
    MemorySegment memory = Arena.ofAuto().allocate(2L * Ring.PAGE_SIZE, Long.BYTES);
    ByteBuffer kernel = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    for (int end = kernel.limit(); end > Ring.PAGE_SIZE; end -= SAMPLE_SIZE) {
      kernel
          .putInt(end - SAMPLE_SIZE, RecordType.SAMPLE)
          .putShort(end - SAMPLE_SIZE + PerfRecord.SIZE_FIELD, (short) SAMPLE_SIZE)
          .putLong(end - 2 * Long.BYTES - COPY_SIZE, COPY_SIZE)
          .putLong(end - Long.BYTES, COPY_SIZE);
    }
    Merger merger = new Merger(new Backlog(), 0);
    merger.add(new Ring(memory));
    merger.declare(0, new Merger.Origin(0, layout, Duplicates.NOWHERE, null));
    for (long pass = 1; pass <= PASSES; pass++) {
      kernel.putLong(Ring.HEAD, pass * SAMPLE_SIZE);
      merger.pass();
    }
  }
}
