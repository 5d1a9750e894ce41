package dev.footfall.internal.linux;

import java.util.concurrent.TimeUnit;

/** A process in a time namespace reads a shifted monotonic clock. Perf events never do. */
public final class TimeNamespace {
  /** What to add to a perf event's time to get that of {@link System#nanoTime}. */
  public static final long OWN_OFFSET = offsetIn("/proc/self");

  private TimeNamespace() {}

  /** How far a process's monotonic clock is ahead of ours, in nanoseconds; 0 if it has ended. */
  public static long leadOf(int pid) {
    long offset = offsetIn("/proc/" + Tasks.livingThread(pid));
    return Tasks.hasEnded(pid) ? 0 : offset - OWN_OFFSET;
  }

  private static long offsetIn(String directory) {
    // CLOCK SECONDS NANOSECONDS, where the first kernels to have the file give the clock's number.
    for (String line :
        String.valueOf(KernelFiles.text(directory + "/timens_offsets")).split("\n", -1)) {
      String[] fields = line.split(" +", -1);
      if (fields[0].equals("monotonic") || fields[0].equals("1")) {
        return TimeUnit.SECONDS.toNanos(Long.parseLong(fields[1])) + Long.parseLong(fields[2]);
      }
    }
    return 0;
  }
}
