package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Copies pages of other processes. Unlike {@link ProcessMemory} it reads only what the process
 * itself may read, and never a device's memory, where a read can have effects. Not thread-safe.
 */
public final class PageReader {
  private static final int VECTOR_SIZE = 2 * Long.BYTES;

  private final MemorySegment buffer;
  private final MemorySegment vectors;

  public PageReader(int pageSize) {
    Arena arena = Arena.ofAuto();
    buffer = arena.allocate(pageSize, Long.BYTES);
    vectors = arena.allocateFrom(JAVA_LONG, buffer.address(), pageSize, 0, pageSize);
  }

  /** Returns false if the page cannot be read. */
  public boolean copy(int tid, long address, long[] words) {
    vectors.set(JAVA_LONG, VECTOR_SIZE, address);
    long local = vectors.address();
    long copied = Syscall.PROCESS_VM_READV.attempt(tid, local, 1, local + VECTOR_SIZE, 1, 0);
    if (copied != buffer.byteSize()) {
      return false;
    }
    MemorySegment.copy(buffer, JAVA_LONG, 0, words, 0, words.length);
    return true;
  }
}
