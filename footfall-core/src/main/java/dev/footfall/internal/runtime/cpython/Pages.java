package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads aligned fields through copies of whole pages, since a thread waits while its frames are
 * read, and most of those lie side by side.
 */
final class Pages {
  private static final int PAGE_SIZE = 4096;
  private static final int SLOTS = 8;
  private static final long EMPTY = -1;

  private final byte[] copies = new byte[SLOTS * PAGE_SIZE];
  private final ByteBuffer view = ByteBuffer.wrap(copies).order(ByteOrder.LITTLE_ENDIAN);
  private final long[] starts = new long[SLOTS];
  private RemoteMemory memory = (_, _, _, _) -> 0;
  private int oldest;

  /** Forgets every copy. */
  void begin(RemoteMemory source) {
    memory = source;
    Arrays.fill(starts, EMPTY);
  }

  long u64(long address) {
    return view.getLong(indexOf(address, Long.BYTES));
  }

  int i32(long address) {
    return view.getInt(indexOf(address, Integer.BYTES));
  }

  int u8(long address) {
    return Byte.toUnsignedInt(copies[indexOf(address, 1)]);
  }

  private int indexOf(long address, int size) {
    if (address < PAGE_SIZE || (address & (size - 1)) != 0) {
      throw new StaleException("a Python stack was read with a pointer that is no pointer");
    }
    long start = address & -PAGE_SIZE;
    int slot = 0;
    while (slot < SLOTS && starts[slot] != start) {
      slot++;
    }
    if (slot == SLOTS) {
      slot = oldest;
      oldest = (oldest + 1) % SLOTS;
      starts[slot] = EMPTY;
      if (memory.read(start, copies, slot * PAGE_SIZE, PAGE_SIZE) < PAGE_SIZE) {
        throw new StaleException("a Python stack was read with a pointer to nothing");
      }
      starts[slot] = start;
    }
    return slot * PAGE_SIZE + (int) (address - start);
  }
}
