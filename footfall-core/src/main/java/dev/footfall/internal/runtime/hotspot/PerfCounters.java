package dev.footfall.internal.runtime.hotspot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMaps.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The counters that a JVM keeps for {@code jstat}. By default they are in a file that it maps, and
 * that can still be read after it has exited.
 */
final class PerfCounters implements AutoCloseable {
  private static final int FIRST_ENTRY = 24;
  private static final int ENTRY_COUNT = 28;
  private static final int ENTRY_NAME = 4;
  private static final int ENTRY_DATA = 16;
  private static final int ENTRY_HEADER_SIZE = 20;
  private static final int CLOSE_TOGETHER = 1024;

  /** Twice what {@code -XX:PerfDataMemorySize} allows. */
  private static final int LARGEST_SIZE = 4 << 20;

  private final VmMemory memory;
  private final long start;
  private final int size;
  private final @Nullable PinnedFile file;
  private final Map<String, Integer> offsets = new HashMap<>();
  private int listedEntries;
  private boolean started;
  private byte @Nullable [] finalValues;

  private PerfCounters(VmMemory memory, long start, int size, @Nullable PinnedFile file) {
    this.memory = memory;
    this.start = start;
    this.size = size;
    this.file = file;
  }

  /** Null under {@code -XX:-UsePerfData}. */
  static @Nullable PerfCounters of(VmMemory memory, VmStructs structs, int pid) {
    long start = memory.u64(structs.address("PerfMemory::_start"));
    int size = memory.i32(structs.address("PerfMemory::_capacity"));
    boolean areThere = start != 0 && size >= ENTRY_COUNT + Integer.BYTES && size <= LARGEST_SIZE;
    return areThere ? new PerfCounters(memory, start, size, openFileAt(start, pid)) : null;
  }

  private static @Nullable PinnedFile openFileAt(long address, int pid) {
    ProcessMaps maps = ProcessMaps.read(pid);
    Region region = maps.find(address);
    return region != null && region.isFile() && region.isShared()
        ? PinnedFile.at(maps.fileOf(region))
        : null;
  }

  /** Goes on with the values that the JVM left when it exited. False if they went with it. */
  boolean takeFinalValues() {
    try {
      finalValues = file == null ? null : file.read(content -> content.toArray(0, size));
    } catch (FootfallException cutShort) {
      return false;
    }
    return finalValues != null;
  }

  /** Learns of the counters that the JVM has created since the last call, while it starts. */
  void list() {
    if (!started) {
      started = value("sun.rt.createVmEndTime") != 0;
      listNew();
    }
  }

  private void listNew() {
    int count = read(ENTRY_COUNT, Integer.BYTES).getInt();
    if (count == listedEntries) {
      return;
    }
    ByteBuffer all = read(0, size);
    int entry = all.getInt(FIRST_ENTRY);
    for (listedEntries = 0; listedEntries < count; listedEntries++) {
      int length = entry > 0 && entry <= size - ENTRY_HEADER_SIZE ? all.getInt(entry) : 0;
      if (length < ENTRY_HEADER_SIZE || length > size - entry) {
        return;
      }
      int name = all.getInt(entry + ENTRY_NAME);
      int data = all.getInt(entry + ENTRY_DATA);
      if (name < ENTRY_HEADER_SIZE || data <= name || data >= length) {
        return; // It is being written.
      }
      // Zeros pad the name.
      String text = US_ASCII.decode(all.slice(entry + name, data - name)).toString().trim();
      offsets.put(text, entry + data);
      entry += length;
    }
  }

  /** 0 for a counter that the JVM does not have, or not yet. */
  long value(String name) {
    Integer offset = offsets.get(name);
    return offset == null ? 0 : read(offset, Long.BYTES).getLong();
  }

  /** Of two counters. They take one system call if they lie close together. */
  long sum(String first, String second) {
    Integer one = offsets.get(first);
    Integer other = offsets.get(second);
    if (one == null || other == null || Math.abs(one - other) > CLOSE_TOGETHER) {
      return value(first) + value(second);
    }
    int distance = Math.abs(one - other);
    ByteBuffer both = read(Math.min(one, other), distance + Long.BYTES);
    return both.getLong(0) + both.getLong(distance);
  }

  private ByteBuffer read(int offset, int length) {
    byte[] bytes =
        finalValues == null
            ? memory.copy(start + offset, length)
            : Arrays.copyOfRange(finalValues, offset, offset + length);
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
