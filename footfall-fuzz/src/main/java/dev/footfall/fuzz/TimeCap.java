package dev.footfall.fuzz;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** How long one input may take. It counts CPU time, so that a busy machine fails nothing. */
record TimeCap(long startNanos) {
  /** By the wall clock, for an input that never ends. */
  static final Duration HANG = Duration.ofMinutes(3);

  private static final Duration CPU = Duration.ofSeconds(20);
  private static final OperatingSystemMXBean PROCESS =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  static TimeCap start() {
    return new TimeCap(PROCESS.getProcessCpuTime());
  }

  long usedNanos() {
    return PROCESS.getProcessCpuTime() - startNanos;
  }

  void check() {
    if (usedNanos() > CPU.toNanos()) {
      throw new AssertionError("an input took more than " + CPU.toSeconds() + " s of CPU time");
    }
  }
}
