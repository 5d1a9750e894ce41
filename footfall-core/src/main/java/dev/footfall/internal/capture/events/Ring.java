package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.PerfRecord;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BooleanSupplier;

/**
 * A buffer into which the kernel writes records. Offsets count from the oldest record that is still
 * there, and wrap around. One thread at a time may read it.
 */
public final class Ring {
  public static final int PAGE_SIZE = Host.pageSize();

  static final int HEAD = 1024;
  private static final int TAIL = 1032;

  private final ByteBuffer control;
  private final ByteBuffer data;
  private final int mask;
  private long head;
  private long tail;

  Ring(Descriptor counter, int size, Arena arena) {
    this(
        counter.map(
            0,
            (long) PAGE_SIZE + size,
            Descriptor.PROT_READ | Descriptor.PROT_WRITE,
            Descriptor.MAP_SHARED,
            arena));
  }

  /** A page of control, and then the data. */
  Ring(MemorySegment mapped) {
    mask = (int) (mapped.byteSize() - PAGE_SIZE) - 1;
    control = mapped.asSlice(0, PAGE_SIZE).asByteBuffer().order(ByteOrder.nativeOrder());
    data = mapped.asSlice(PAGE_SIZE).asByteBuffer().order(ByteOrder.nativeOrder());
  }

  private Ring(Ring shared) {
    control = shared.control;
    data = shared.data;
    mask = shared.mask;
    head = control.getLong(HEAD);
  }

  /** Takes note of what the kernel has written by now, and returns whether there is a record. */
  boolean refresh() {
    head = control.getLong(HEAD);
    VarHandle.acquireFence();
    return head != tail;
  }

  int recordSize() {
    return Short.toUnsignedInt(data.getShort(index(PerfRecord.SIZE_FIELD)));
  }

  int i32(int offset) {
    return data.getInt(index(offset));
  }

  long u64(int offset) {
    return data.getLong(index(offset));
  }

  /** Copies the oldest record's first {@code length} bytes. */
  void copyTo(ByteBuffer target, int at, int length) {
    copyTo(target, at, 0, length);
  }

  void copyTo(ByteBuffer target, int at, int offset, int length) {
    int start = index(offset);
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

  /** A view for one more thread, which moves only by {@link #skipToNewest}. */
  Ring newLookout() {
    return new Ring(this);
  }

  /**
   * Moves to the newest record that has come since the last call and is wanted, and gives no room
   * back. Returns whether there is one.
   */
  boolean skipToNewest(BooleanSupplier isWanted) {
    long seen = head;
    refresh();
    // What the reader has given back is soon overwritten, but only once the ring has gone round.
    tail = head - seen <= mask / 2 ? seen : control.getLong(TAIL);
    long newest = -1;
    for (int size = 1; tail < head && size > 0; tail += size) {
      size = recordSize() & -Long.BYTES;
      newest = isWanted.getAsBoolean() ? tail : newest;
    }
    tail = newest;
    return newest >= 0;
  }

  private int index(int offset) {
    return (int) (tail + offset) & mask;
  }
}
