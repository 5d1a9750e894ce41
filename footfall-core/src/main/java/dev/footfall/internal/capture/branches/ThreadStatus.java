package dev.footfall.internal.capture.branches;

import dev.footfall.internal.linux.KernelFiles;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc} says about a thread just now.
 *
 * @param tracer the thread that traces it, or 0
 * @param pendingSignals those that wait for it or for its process, with signal 1 in bit 0
 */
record ThreadStatus(boolean running, int tracer, long pendingSignals) {
  /** Null if the thread is gone. */
  static @Nullable ThreadStatus read(int tid) {
    String text = KernelFiles.text("/proc/" + tid + "/status");
    if (text == null || text.isEmpty()) {
      return null;
    }
    return new ThreadStatus(
        field(text, "State").startsWith("R"),
        Integer.parseInt(field(text, "TracerPid")),
        Long.parseUnsignedLong(field(text, "SigPnd"), 16)
            | Long.parseUnsignedLong(field(text, "ShdPnd"), 16));
  }

  boolean isPending(int signal) {
    return (pendingSignals >>> (signal - 1) & 1) != 0;
  }

  private static String field(String text, String key) {
    String value = KernelFiles.fieldIn(text, key);
    return value == null ? "0" : value;
  }
}
