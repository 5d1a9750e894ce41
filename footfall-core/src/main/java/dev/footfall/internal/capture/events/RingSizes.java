package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ResourceLimit;
import dev.footfall.internal.perfdata.EventAttr;
import java.util.List;

/** Chooses the size of each CPU's ring, which is locked memory and a power of two. */
public final class RingSizes {
  /** What the kernel's default settings allow everyone. */
  private static final int USUAL = 512 << 10;

  private static final int LARGEST = 32 << 20;
  private static final int UNKNOWN_RATE = 16 << 20;
  private static final int ALL_CPUS_TOGETHER = 512 << 20;
  static final int SAMPLE_WITHOUT_STACK = 512;
  private static final int FILLS_PER_SECOND = 4;
  private static final int CAP_IPC_LOCK = 14;

  private RingSizes() {}

  /** Room for a quarter of a second, if this user may lock as much. */
  public static int fitting(List<SampledEvent> events) {
    long wanted = 0;
    for (SampledEvent event : events) {
      EventAttr attr = event.attr().toAttr();
      long sampleSize = (long) SAMPLE_WITHOUT_STACK + attr.userStackSize();
      wanted +=
          attr.has(EventAttr.FREQ)
              ? attr.samplePeriod() * sampleSize / FILLS_PER_SECOND
              : UNKNOWN_RATE;
    }
    int size = Math.clamp(wanted, USUAL, LARGEST);
    return Math.min(Integer.highestOneBit(size - 1) << 1, largest());
  }

  /** The most that the limits allow. Another recording may have taken a part of it. */
  static int largest() {
    int cpus = KernelFiles.onlineCpus().size();
    long bytes = ALL_CPUS_TOGETHER / cpus;
    if (!mayLockAnything()) {
      long allowance = KernelFiles.setting("perf_event_mlock_kb", USUAL >> 10) << 10;
      long limit = Math.min(ResourceLimit.LOCKED_MEMORY.own(), ALL_CPUS_TOGETHER);
      bytes = Math.min(bytes, allowance + limit / cpus - Ring.PAGE_SIZE);
    }
    return Integer.highestOneBit(Math.clamp(bytes, Ring.PAGE_SIZE, LARGEST));
  }

  private static boolean mayLockAnything() {
    String capabilities = KernelFiles.field("/proc/self/status", "CapEff");
    return KernelFiles.setting("perf_event_paranoid", 2) < 0
        || (capabilities != null
            && (Long.parseUnsignedLong(capabilities, 16) >>> CAP_IPC_LOCK & 1) != 0);
  }
}
