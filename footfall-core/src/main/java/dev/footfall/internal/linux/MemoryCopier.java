package dev.footfall.internal.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Copies memory of other processes. Unlike {@link ProcessMemory} it reads only what the process
 * itself may read, and never a device's memory, where a read can have effects. Not thread-safe.
 */
public final class MemoryCopier {
  private static final int CAPACITY = 64 << 10;

  // Behind the copy lie two iovecs.
  private static final int LOCAL = CAPACITY;
  private static final int REMOTE = LOCAL + 2 * Long.BYTES;

  private final long start;
  private final ByteBuffer buffer;
  private final LongBuffer bufferOfWords;

  public MemoryCopier() {
    MemorySegment memory = Arena.ofAuto().allocate(REMOTE + 2L * Long.BYTES, Long.BYTES);
    start = memory.address();
    buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder()).putLong(LOCAL, start);
    bufferOfWords = buffer.asLongBuffer();
  }

  /** Returns how many bytes there were. */
  public int copy(int tid, long address, byte[] target, int at, int length) {
    int done = 0;
    for (int part = CAPACITY; part == CAPACITY && done < length; done += part) {
      part = fill(tid, address + done, Math.min(CAPACITY, length - done));
      buffer.get(0, target, at + done, part);
    }
    return done;
  }

  /** Fills an array of at most 64 KB, and returns false if not all of it can be read. */
  public boolean copy(int tid, long address, long[] words) {
    int length = words.length * Long.BYTES;
    if (fill(tid, address, Math.min(CAPACITY, length)) != length) {
      return false;
    }
    bufferOfWords.get(0, words);
    return true;
  }

  private int fill(int tid, long address, int length) {
    buffer.putLong(LOCAL + Long.BYTES, length);
    buffer.putLong(REMOTE, address).putLong(REMOTE + Long.BYTES, length);
    long copied = Syscall.PROCESS_VM_READV.attempt(tid, start + LOCAL, 1, start + REMOTE, 1, 0);
    return (int) Math.max(0, copied);
  }
}
