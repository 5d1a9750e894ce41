package dev.footfall.internal.capture.wall;

import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.StackMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A copy of a blocked thread's stack, which grows if the walk needs more. It is never stored. */
final class BlockedStack implements StackMemory {
  private static final int FIRST_COPY = 8 << 10;
  private static final int LARGEST_COPY = 16 << 20;

  /** A word further above the copy than this is of another stack, or of no stack. */
  private static final int LARGEST_FRAME = 2 << 20;

  private final LiveUnwinder reader;
  private final int pid;
  private final long start;
  private ByteBuffer copy = ByteBuffer.allocate(0);
  private int size;
  private int used;
  private long readAt;

  /** Copies up to {@code expectedTop} at once, while the wait is most likely still the same. */
  BlockedStack(LiveUnwinder reader, int pid, long sp, long expectedTop) {
    this.reader = reader;
    this.pid = pid;
    start = sp;
    long expected = expectedTop - sp;
    growTo(expected > 0 && expected <= LARGEST_FRAME ? (int) expected : FIRST_COPY);
  }

  /** When the last byte was copied. */
  long readAt() {
    return readAt;
  }

  /** The end of what the walk has looked at. */
  long top() {
    return start + used;
  }

  @Override
  public long load(long address, long copied) {
    long end = address - start + Long.BYTES;
    if (end < Long.BYTES || end > Math.min(LARGEST_COPY, size + LARGEST_FRAME)) {
      return StackFrame.UNKNOWN;
    }
    if (end > size && size == copy.capacity()) {
      growTo((int) Math.max(end, 2L * size));
    }
    if (end > size) {
      return StackFrame.UNKNOWN;
    }
    used = Math.max(used, (int) end);
    return copy.getLong((int) end - Long.BYTES);
  }

  @Override
  public void reached(StackFrame caller) {}

  private void growTo(int capacity) {
    copy = ByteBuffer.wrap(Arrays.copyOf(copy.array(), capacity)).order(ByteOrder.nativeOrder());
    size += reader.read(pid, start + size, copy.array(), size, capacity - size);
    readAt = System.nanoTime();
  }
}
