package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordEncoder;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.ObjLongConsumer;

/** The buffer into which the kernel writes one CPU's records. One thread at a time may read it. */
public final class Ring {
  public static final int PAGE_SIZE = Host.pageSize();

  private static final int HEAD = 1024;
  private static final int TAIL = 1032;

  private final ByteBuffer control;
  private final MemorySegment data;
  private final Bytes records;
  private final long size;

  /** Where a record that wraps around is put together. */
  private final MemorySegment joined;

  private final Bytes joinedRecord;

  Ring(Descriptor counter, int size, Arena arena) {
    int protection = Descriptor.PROT_READ | Descriptor.PROT_WRITE;
    MemorySegment mapped =
        counter.map(0, (long) PAGE_SIZE + size, protection, Descriptor.MAP_SHARED, arena);
    this.size = size;
    control = mapped.asSlice(0, PAGE_SIZE).asByteBuffer().order(ByteOrder.nativeOrder());
    data = mapped.asSlice(PAGE_SIZE);
    records = Bytes.of("the kernel's ring", data);
    joined = arena.allocate(RecordEncoder.MAX_RECORD_SIZE, Long.BYTES);
    joinedRecord = Bytes.of(records.name(), joined);
  }

  /** Shows each waiting record by its offset, and then gives its room back to the kernel. */
  void drain(ObjLongConsumer<Bytes> action) {
    read(action, true);
  }

  /** As {@link #drain}, but the records stay. */
  void peek(ObjLongConsumer<Bytes> action) {
    read(action, false);
  }

  private void read(ObjLongConsumer<Bytes> action, boolean consume) {
    long head = control.getLong(HEAD);
    VarHandle.acquireFence();
    for (long position = control.getLong(TAIL); position != head; ) {
      long offset = position & (size - 1);
      int length = LiveRecords.sizeAt(records, offset);
      long beforeEnd = size - offset;
      if (length <= beforeEnd) {
        action.accept(records, offset);
      } else {
        MemorySegment.copy(data, offset, joined, 0, beforeEnd);
        MemorySegment.copy(data, 0, joined, beforeEnd, length - beforeEnd);
        action.accept(joinedRecord, 0);
      }
      position += length;
      if (consume) {
        VarHandle.releaseFence();
        control.putLong(TAIL, position);
      }
    }
  }
}
