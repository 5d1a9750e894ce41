package dev.footfall.internal.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Waits until one of several descriptors can be read. One thread's own. */
public final class PollSet {
  private static final int TIMEOUT_SIZE = 16;
  private static final int ENTRY_SIZE = 8;
  private static final int WANTED = 4;
  private static final int HAPPENED = 6;
  private static final short POLLIN = 1;
  private static final short POLLHUP = 0x10;
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  private final int slots;
  private final long address;

  /** A {@code timespec}, and a {@code pollfd} for each slot. */
  private final ByteBuffer memory;

  /** All slots start empty. */
  public PollSet(int slots) {
    this.slots = slots;
    MemorySegment segment = Arena.ofAuto().allocate(entry(slots), Long.BYTES);
    address = segment.address();
    memory = segment.asByteBuffer().order(ByteOrder.nativeOrder());
    for (int slot = 0; slot < slots; slot++) {
      memory.putInt(entry(slot), -1).putShort(entry(slot) + WANTED, POLLIN);
    }
  }

  public int slots() {
    return slots;
  }

  public void set(int slot, @Nullable Descriptor descriptor) {
    memory.putInt(entry(slot), descriptor == null ? -1 : descriptor.number());
  }

  /** Also returns when a signal comes. */
  public void await(long nanoseconds) {
    memory.putLong(0, nanoseconds / SECOND).putLong(Long.BYTES, nanoseconds % SECOND);
    long result = Syscall.PPOLL.attempt(address + TIMEOUT_SIZE, slots, address);
    if (Syscall.failed(result) && result != -Errno.EINTR.number()) {
      throw new SystemCallException("cannot wait for samples", (int) -result);
    }
  }

  public boolean isReadable(int slot) {
    return (memory.getShort(entry(slot) + HAPPENED) & POLLIN) != 0;
  }

  public boolean isHungUp(int slot) {
    return (memory.getShort(entry(slot) + HAPPENED) & POLLHUP) != 0;
  }

  private static int entry(int slot) {
    return TIMEOUT_SIZE + slot * ENTRY_SIZE;
  }
}
