package dev.footfall.internal.capture.stacks;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.OpenFiles;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.perfdata.StackCopy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** Reads the memory of the process whose sample is being unwound. */
final class Memories implements AutoCloseable {
  private static final int MOST_OPEN = OpenFiles.forCache(64);
  private static final int WINDOW_SIZE = 64;
  private static final int WINDOW_LEAD = 16;

  /** Empty for a process that may not be read. The least recently used is first. */
  private final SequencedMap<Integer, Optional<ProcessMemory>> open = new LinkedHashMap<>();

  private int pid;

  // The code around the instruction that was last asked for in this sample.
  private final byte[] window = new byte[WINDOW_SIZE];
  private long windowStart;
  private int windowSize;

  void moveTo(int process) {
    pid = process;
    windowSize = 0;
  }

  /** Returns how many bytes there were. */
  int read(long address, byte[] target, int at, int length) {
    Optional<ProcessMemory> memory = open.get(pid);
    try {
      if (memory == null) {
        open.put(pid, Optional.empty());
        memory = Optional.of(ProcessMemory.open(pid));
      }
      open.putLast(pid, memory);
      return memory.isEmpty() ? 0 : memory.get().readSome(address, target, at, length);
    } catch (FootfallException goneOrForbidden) {
      return 0;
    } finally {
      if (open.size() > MOST_OPEN) {
        forget(open.firstEntry().getKey());
      }
    }
  }

  /** As {@link #read}, for the several looks of a few bytes that one instruction gets. */
  int readCode(long address, byte[] target, int at, int length) {
    if (address < windowStart || address + length > windowStart + windowSize) {
      // The page before may not be mapped.
      windowStart = Math.max(address - WINDOW_LEAD, address & -StackCopy.PAGE_SIZE);
      windowSize = read(windowStart, window, 0, WINDOW_SIZE);
    }
    if (address + length > windowStart + windowSize) {
      return 0;
    }
    System.arraycopy(window, (int) (address - windowStart), target, at, length);
    return length;
  }

  /** After an exec or an exit. */
  void forget(int process) {
    Optional<ProcessMemory> memory = open.remove(process);
    if (memory != null) {
      memory.ifPresent(ProcessMemory::close);
    }
  }

  @Override
  public void close() {
    for (Map.Entry<Integer, Optional<ProcessMemory>> entry : open.entrySet()) {
      entry.getValue().ifPresent(ProcessMemory::close);
    }
    open.clear();
  }
}
