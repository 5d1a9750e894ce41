package dev.footfall.internal.capture.branches;

import dev.footfall.internal.linux.KernelFiles;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc} says about a thread just now.
 *
 * @param tracer the thread that traces it, or 0
 * @param noticedSignals those that it blocks or handles, with signal 1 in bit 0
 */
record ThreadStatus(boolean running, int tracer, long noticedSignals) {
  static final int NO_SIGNAL = 0;

  /** SIGURG and SIGWINCH, which by default do nothing. */
  private static final int[] IGNORED_BY_DEFAULT = {23, 28};

  /** Null if the thread is gone. */
  static @Nullable ThreadStatus read(int tid) {
    String text = KernelFiles.text("/proc/" + tid + "/status");
    if (text == null || text.isEmpty()) {
      return null;
    }
    return new ThreadStatus(
        field(text, "State").startsWith("R"),
        Integer.parseInt(field(text, "TracerPid")),
        Long.parseUnsignedLong(field(text, "SigBlk"), 16)
            | Long.parseUnsignedLong(field(text, "SigCgt"), 16));
  }

  /** A signal that would stop it for a tracer, and do nothing if the tracer had gone. */
  int harmlessSignal() {
    for (int signal : IGNORED_BY_DEFAULT) {
      if ((noticedSignals >>> (signal - 1) & 1) == 0) {
        return signal;
      }
    }
    return NO_SIGNAL;
  }

  private static String field(String text, String key) {
    String value = KernelFiles.fieldIn(text, key);
    return value == null ? "0" : value;
  }
}
