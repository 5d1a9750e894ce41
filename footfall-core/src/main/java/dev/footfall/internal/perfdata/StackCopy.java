package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Tells why a sample's copy of the stack ends where it does, and lengthens it. */
public final class StackCopy {
  /** The smallest page of any machine. */
  public static final int PAGE_SIZE = 4096;

  /**
   * AArch64's kernel loads so many bytes before it stores them, so a copy may end short of a page.
   */
  public static final int COPYING_STEP = 64;

  /** A record has under 64 KB, so the kernel takes room for the other fields from a large copy. */
  private static final int NEARLY_A_RECORD = 60 << 10;

  private StackCopy() {}

  /** A sample's record as a kernel thread's would be: without user registers and a copy. */
  public static Bytes remove(PerfRecord record, Sample sample) {
    ByteSink rest =
        new ByteSink()
            .bytes(
                record
                    .bytes()
                    .slice(record.offset(), sample.userRegistersOffset() - record.offset()));
    rest.u64(/* no registers */ 0).u64(/* no copy */ 0);
    if (sample.event().attr().samples(SampleField.CGROUP)) {
      rest.u64(sample.cgroup());
    }
    return Bytes.of(
        "record", rest.patch(PerfRecord.SIZE_FIELD, rest.size(), Short.BYTES).toArray());
  }

  /** Whether the copy is as long as the event allows. */
  public static boolean isFull(Sample sample) {
    long allowed = sample.event().attr().userStackSize();
    return sample.userStack().size() >= Math.min(allowed, NEARLY_A_RECORD);
  }

  /** Whether the kernel stopped at a page that was not in memory. */
  public static boolean stopsAtPage(Sample sample, long stackPointer) {
    long size = sample.userStack().size();
    return !isFull(sample)
        && (size == 0 || (-(stackPointer + size) & (PAGE_SIZE - 1)) < COPYING_STEP);
  }

  /** A record from the kernel's ring, with as much of {@code more} after its copy as fits. */
  public static Bytes extend(PerfRecord record, Sample sample, byte[] more, int from) {
    int copy = (int) (sample.userStackOffset() - record.offset());
    int used = (int) sample.userStack().size();
    boolean hasCgroup = sample.event().attr().samples(SampleField.CGROUP);
    int tail = (hasCgroup ? 2 : 1) * Long.BYTES;
    int room = RecordEncoder.MAX_RECORD_SIZE - copy - used - tail;
    int added = Math.min(room, more.length - from) & -Long.BYTES;
    byte[] bytes = new byte[copy + used + added + tail];
    record.bytes().copy(record.offset(), bytes, 0, copy + used);
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    buffer
        .putShort(PerfRecord.SIZE_FIELD, (short) bytes.length)
        .putLong(copy - Long.BYTES, (long) used + added)
        .put(copy + used, more, from, added)
        .putLong(copy + used + added, (long) used + added);
    if (hasCgroup) {
      buffer.putLong(bytes.length - Long.BYTES, sample.cgroup());
    }
    return Bytes.of("record", bytes);
  }
}
