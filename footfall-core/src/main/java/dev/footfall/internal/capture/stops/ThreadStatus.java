package dev.footfall.internal.capture.stops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.linux.KernelFiles;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc} says about a thread just now. A set of signals has signal 1 in bit 0.
 *
 * @param tracer the thread that traces it, or 0
 * @param ownSignals those that wait for this thread
 * @param sharedSignals those that wait for any thread of its process
 */
record ThreadStatus(
    boolean running, int tracer, long ownSignals, long sharedSignals, long blockedSignals) {
  private static final int FLAGS_AFTER_NAME = 7;
  private static final long FORKED_WITHOUT_EXEC = 0x40;

  /** Null if the thread is gone. */
  static @Nullable ThreadStatus read(int tid) {
    byte[] content = KernelFiles.bytes("/proc/" + tid + "/status");
    if (content == null || content.length == 0) {
      return null;
    }
    String text = new String(content, ISO_8859_1);
    return new ThreadStatus(
        field(text, "\nState:\t").startsWith("R"),
        Integer.parseInt(field(text, "\nTracerPid:\t")),
        Long.parseUnsignedLong(field(text, "\nSigPnd:\t"), 16),
        Long.parseUnsignedLong(field(text, "\nShdPnd:\t"), 16),
        Long.parseUnsignedLong(field(text, "\nSigBlk:\t"), 16));
  }

  /** Whether a process still runs the program of its parent. */
  static boolean isForkedWithoutExec(int pid) {
    String stat = KernelFiles.text("/proc/" + pid + "/stat");
    if (stat == null || stat.isEmpty()) {
      return false;
    }
    String flags = stat.substring(stat.lastIndexOf(')')).split(" ", -1)[FLAGS_AFTER_NAME];
    return (Long.parseLong(flags) & FORKED_WITHOUT_EXEC) != 0;
  }

  boolean isPending(int signal) {
    return has(ownSignals | sharedSignals, signal);
  }

  boolean hasOwnPending(int signal) {
    return has(ownSignals, signal);
  }

  boolean blocks(int signal) {
    return has(blockedSignals, signal);
  }

  private static boolean has(long set, int signal) {
    return (set >>> (signal - 1) & 1) != 0;
  }

  private static String field(String text, String label) {
    int line = text.indexOf(label);
    return line < 0 ? "0" : text.substring(line + label.length(), text.indexOf('\n', line + 1));
  }
}
