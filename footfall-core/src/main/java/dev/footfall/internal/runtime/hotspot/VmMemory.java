package dev.footfall.internal.runtime.hotspot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads small fields of a JVM through a cache, since a system call for each is too slow. */
final class VmMemory {
  private static final int LINE_BITS = 10;
  private static final int LINE_SIZE = 1 << LINE_BITS;
  private static final int LINE_COUNT = 256;
  private static final long NO_LINE = -1;
  private static final int MAX_STRING_LENGTH = 256;
  private static final int MAX_COPY_SIZE = 64 << 20;

  private final ProcessMemory process;
  private final byte[] cache = new byte[LINE_COUNT * LINE_SIZE];
  private final long[] cachedLines = new long[LINE_COUNT];
  private long refreshedAt;

  VmMemory(ProcessMemory process) {
    this.process = process;
    refresh();
  }

  /** Makes later reads see the JVM as it is now. */
  void refresh() {
    Arrays.fill(cachedLines, NO_LINE);
    refreshedAt = Reuse.now();
  }

  /** As {@link #refresh}, for the header of one blob and that of its block just before. */
  void refresh(long header) {
    for (long at = header - LINE_SIZE / 2; at < header + LINE_SIZE; at += LINE_SIZE) {
      cachedLines[slotOf(at >>> LINE_BITS)] = NO_LINE;
    }
  }

  /** Nothing that is read is older than this. */
  long refreshedAt() {
    return refreshedAt;
  }

  int u8(long address) {
    return cache[locate(address)] & 0xff;
  }

  int u16(long address) {
    return (int) aligned(address, Short.BYTES);
  }

  int i32(long address) {
    return (int) aligned(address, Integer.BYTES);
  }

  long u64(long address) {
    return aligned(address, Long.BYTES);
  }

  /** A C string, cut if it is longer than any name in the JVM. */
  String cString(long address) {
    int length = 0;
    while (length < MAX_STRING_LENGTH && u8(address + length) != 0) {
      length++;
    }
    return new String(cached(address, length), UTF_8);
  }

  /** Whether {@code address}, which may be 0, has this ASCII text. */
  boolean isCString(long address, String text) {
    return address != 0 && u8(address) == text.charAt(0) && cString(address).equals(text);
  }

  byte[] cached(long address, int length) {
    byte[] copy = new byte[length];
    for (int done = 0; done < length; ) {
      int at = locate(address + done);
      int count = Math.min(length - done, LINE_SIZE - at % LINE_SIZE);
      System.arraycopy(cache, at, copy, done, count);
      done += count;
    }
    return copy;
  }

  /** Copies past the cache. */
  byte[] copy(long address, long length) {
    require(length >= 0 && length <= MAX_COPY_SIZE, address);
    byte[] copy = new byte[(int) length];
    require(process.readSome(address, copy, 0, copy.length) == length, address);
    return copy;
  }

  /** As {@link #copy}, for reading fields. */
  ByteBuffer buffer(long address, long length) {
    return ByteBuffer.wrap(copy(address, length)).order(ByteOrder.nativeOrder());
  }

  /** Gives up on the structure at {@code address} unless what was read of it makes sense. */
  void require(boolean plausible, long address) {
    if (!plausible) {
      throw stale(address);
    }
  }

  StaleException stale(long address) {
    return new StaleException(
        ("process " + process.pid() + ": the JVM changed its memory at " + Text.hex(address))
            + " while it was read; try again");
  }

  private long aligned(long address, int size) {
    require((address & (size - 1)) == 0, address);
    int at = locate(address);
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << Byte.SIZE | (cache[at + i] & 0xff);
    }
    return value;
  }

  private static int slotOf(long line) {
    return (int) line & (LINE_COUNT - 1);
  }

  private int locate(long address) {
    long line = address >>> LINE_BITS;
    int slot = slotOf(line);
    if (cachedLines[slot] != line) {
      cachedLines[slot] = NO_LINE;
      int count = process.readSome(line << LINE_BITS, cache, slot * LINE_SIZE, LINE_SIZE);
      require(count == LINE_SIZE, address);
      cachedLines[slot] = line;
    }
    return slot * LINE_SIZE + (int) (address & (LINE_SIZE - 1));
  }
}
