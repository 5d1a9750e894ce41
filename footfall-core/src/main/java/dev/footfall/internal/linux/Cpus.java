package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The machine's CPUs. Their numbers may have gaps, and this process may be kept off some. */
public final class Cpus {
  private static final String DIRECTORY = "/sys/devices/system/cpu/";

  /** For the most CPUs that a kernel can be built for. */
  private static final int MASK_SIZE = 8192 / Byte.SIZE;

  private Cpus() {}

  /**
   * Those that are online now, in ascending order. In a container the kernel's list may be absent,
   * or be a shorter one that LXCFS has made up, so the CPUs that this thread may run on are added.
   */
  public static List<Integer> online() {
    BitSet cpus = affinity();
    String list = KernelFiles.text(DIRECTORY + "online");
    for (int cpu : list != null ? KernelFiles.ranges(list) : inStatistics()) {
      cpus.set(cpu);
    }
    List<Integer> numbers = new ArrayList<>();
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      numbers.add(cpu);
    }
    return numbers;
  }

  /** How many there can ever be, or 0 if that is not told. */
  public static int possible() {
    String list = KernelFiles.text(DIRECTORY + "possible");
    return list == null ? 0 : KernelFiles.ranges(list).size();
  }

  private static BitSet affinity() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_SIZE, Long.BYTES);
      Syscall.SCHED_GETAFFINITY.attempt(0, MASK_SIZE, mask.address());
      return BitSet.valueOf(mask.toArray(JAVA_BYTE));
    }
  }

  private static List<Integer> inStatistics() {
    return String.valueOf(KernelFiles.text("/proc/stat"))
        .lines()
        .filter(line -> line.matches("cpu\\d+ .*"))
        .map(line -> Integer.parseInt(line, "cpu".length(), line.indexOf(' '), 10))
        .toList();
  }
}
