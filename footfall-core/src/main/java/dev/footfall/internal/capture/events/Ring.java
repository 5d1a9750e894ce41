package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.RecordType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A buffer into which the kernel writes records. Offsets count from the oldest record that is still
 * there, and wrap around. One thread at a time may read it.
 */
public final class Ring {
  public static final int PAGE_SIZE = Host.pageSize();

  private static final int HEAD = 1024;
  private static final int TAIL = 1032;
  private static final int SIZE_FIELD = 6;

  private final ByteBuffer control;
  private final ByteBuffer data;
  private final int mask;
  private long head;
  private long tail;

  Ring(Descriptor counter, int size, Arena arena) {
    int protection = Descriptor.PROT_READ | Descriptor.PROT_WRITE;
    MemorySegment mapped =
        counter.map(0, (long) PAGE_SIZE + size, protection, Descriptor.MAP_SHARED, arena);
    mask = size - 1;
    control = mapped.asSlice(0, PAGE_SIZE).asByteBuffer().order(ByteOrder.nativeOrder());
    data = mapped.asSlice(PAGE_SIZE).asByteBuffer().order(ByteOrder.nativeOrder());
  }

  /** Takes note of what the kernel has written by now, and returns whether there is a record. */
  boolean refresh() {
    head = control.getLong(HEAD);
    VarHandle.acquireFence();
    return head != tail;
  }

  int recordSize() {
    return Short.toUnsignedInt(data.getShort(index(SIZE_FIELD)));
  }

  int i32(int offset) {
    return data.getInt(index(offset));
  }

  long u64(int offset) {
    return data.getLong(index(offset));
  }

  /** Copies the oldest record's first {@code length} bytes. */
  void copyTo(ByteBuffer target, int at, int length) {
    int start = index(0);
    int beforeEnd = Math.min(length, mask + 1 - start);
    target.put(at, data, start, beforeEnd);
    if (beforeEnd < length) {
      target.put(at + beforeEnd, data, 0, length - beforeEnd);
    }
  }

  /** Gives the oldest record's room back to the kernel, and returns whether there is another. */
  boolean advance() {
    tail += recordSize();
    VarHandle.releaseFence();
    control.putLong(TAIL, tail);
    return head != tail;
  }

  Lookout newLookout() {
    return new Lookout();
  }

  /** Looks at new records from another thread than the reader's, and leaves them there. */
  final class Lookout {
    private long seen = control.getLong(HEAD);

    /** The thread of the newest sample since the last call, or 0. */
    int lastSampledThread() {
      long written = control.getLong(HEAD);
      VarHandle.acquireFence();
      // What the reader has given back is soon overwritten, but only once the ring has gone round.
      long at = written - seen <= mask / 2 ? seen : control.getLong(TAIL);
      seen = written;
      int tid = 0;
      for (int size = 1; at < written && size > 0; at += size) {
        size = Short.toUnsignedInt(data.getShort((int) (at + SIZE_FIELD) & mask)) & -Long.BYTES;
        if (data.getInt((int) at & mask) == RecordType.SAMPLE) {
          tid = data.getInt((int) (at + RecordPatch.SAMPLE_TID) & mask);
        }
      }
      return tid;
    }
  }

  private int index(int offset) {
    return (int) (tail + offset) & mask;
  }
}
