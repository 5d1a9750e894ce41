package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Capability;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ResourceLimit;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.EventAttr;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the sizes of each CPU's rings, which are locked memory and powers of two. They need only
 * last until the {@link Drain} comes; more room saves wake-ups.
 */
public final class RingSizes {
  /** What the kernel's default settings allow everyone. */
  static final int USUAL = 512 << 10;

  static final int SAMPLE_WITHOUT_STACK = 512;

  private static final int SMALLEST = 64 << 10;
  private static final int LARGEST = 32 << 20;
  private static final int ALL_CPUS_TOGETHER = 128 << 20;
  private static final int FILLS_PER_SECOND = 8;
  private static final int SMALLEST_FOR_TRACKING = 16 << 10;
  private static final int LARGEST_FOR_TRACKING = 256 << 10;
  private static final int SMALLEST_COPY = 8 << 10;
  private static final int FEWEST_SAMPLES = 8;

  /** How long a ring is to last at least. */
  private static final long DRAIN_MILLISECONDS = 8;

  /** Samples a second, for an event that has no frequency, such as a probe. */
  private static final long UNKNOWN_RATE = 256_000;

  /**
   * The sizes of one CPU's rings.
   *
   * @param tracking 0 if mappings and tasks share the ring of the samples
   */
  record Choice(int samples, int tracking) {
    /** What to try if the kernel refuses these; null if nothing smaller would do. */
    @Nullable Choice smaller() {
      if (samples <= USUAL && tracking != 0) {
        return new Choice(samples, 0);
      }
      return samples / 2 < SMALLEST ? null : new Choice(samples / 2, tracking);
    }
  }

  private RingSizes() {}

  /** What a user can do if the kernel grants no ring. */
  public static String cure() {
    long kilobytes = 2 * Math.max(allowance(), USUAL + Ring.PAGE_SIZE) / 1024;
    return "rings are locked memory, which all of a user's recordings share; allow more with"
        + (" `sudo sysctl kernel.perf_event_mlock_kb=" + kilobytes + "`");
  }

  /** Room for an eighth of a second, if this user may lock as much. */
  public static int fitting(List<SampledEvent> events) {
    long wanted = 0;
    for (SampledEvent event : events) {
      EventAttr attr = event.attr().toAttr();
      // Allocations are made up from the hits of breakpoints, which come through the rings.
      boolean usesRings =
          event.madeUp() ? event.name().equals(AllocationEvent.NAME) : takesSamples(attr);
      wanted +=
          (usesRings ? rateOf(attr) : 0)
              * (SAMPLE_WITHOUT_STACK + attr.userStackSize())
              / FILLS_PER_SECOND;
    }
    // Emulated branches need locked memory for rings of their own.
    int size = wanted == 0 ? LARGEST_FOR_TRACKING : Math.clamp(wanted, USUAL, LARGEST);
    return Math.min(Integer.highestOneBit(size - 1) << 1, largest());
  }

  /** The most that the limits allow. Another recording may have taken a part of it. */
  static int largest() {
    long share = Math.max(USUAL, ALL_CPUS_TOGETHER / Cpus.online().size());
    long bytes = Math.min(share, lockablePerCpu() - Ring.PAGE_SIZE);
    return Integer.highestOneBit(Math.clamp(bytes, Ring.PAGE_SIZE, LARGEST));
  }

  /** For mappings and tasks, beside a ring of samples. 0 if the limits leave no room. */
  static int forTracking(int ringSize) {
    long left = lockablePerCpu() - ringSize - 2L * Ring.PAGE_SIZE;
    return left < Math.max(SMALLEST_FOR_TRACKING, Ring.PAGE_SIZE)
        ? 0
        : Integer.highestOneBit((int) Math.min(left, LARGEST_FOR_TRACKING));
  }

  /** How much of the stack an event can copy into a ring of this size. */
  static int copyFitting(EventAttr attr, int ringSize) {
    long samples = Math.max(FEWEST_SAMPLES, rateOf(attr) * DRAIN_MILLISECONDS / 1000);
    return Math.clamp(ringSize / samples, SMALLEST_COPY, CallGraph.LARGEST_COPY) & -Long.BYTES;
  }

  /** How full a ring gets before the drain is woken. */
  static int watermark(int ringSize) {
    if (ringSize >= LARGEST) {
      // It is smaller than the rate asks for, so the drain needs all the time that it can get.
      return LARGEST / 16;
    }
    return Math.max(ringSize / 4, ringSize / 2 - CallGraph.LARGEST_COPY);
  }

  private static boolean takesSamples(EventAttr attr) {
    return attr.samplePeriod() != 0 && !Events.isDummy(attr);
  }

  private static long allowance() {
    return KernelFiles.setting("perf_event_mlock_kb", USUAL >> 10) << 10;
  }

  private static long rateOf(EventAttr attr) {
    if (attr.has(EventAttr.FREQ)) {
      return attr.samplePeriod();
    }
    return TimeAccount.isClock(attr) && attr.samplePeriod() > 0
        ? TimeUnit.SECONDS.toNanos(1) / attr.samplePeriod()
        : UNKNOWN_RATE;
  }

  private static long lockablePerCpu() {
    if (mayLockAnything()) {
      return Integer.MAX_VALUE;
    }

    long limit = Math.min(ResourceLimit.LOCKED_MEMORY.own(), Integer.MAX_VALUE);
    return allowance() + limit / Cpus.online().size();
  }

  private static boolean mayLockAnything() {
    return KernelFiles.setting("perf_event_paranoid", 2) < 0 || Capability.IPC_LOCK.isHeld();
  }
}
