package dev.footfall.internal.capture.stops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Signal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc} says about a thread just now. A set of signals has signal 1 in bit 0.
 *
 * @param tracer the thread that traces it, or 0
 * @param ownSignals those that wait for this thread
 * @param sharedSignals those that wait for any thread of its process
 */
record ThreadStatus(
    boolean running,
    int tracer,
    long ownSignals,
    long sharedSignals,
    long blockedSignals,
    long caughtSignals) {

  private static final List<Signal> JOB_CONTROL =
      List.of(Signal.CONT, Signal.STOP, Signal.TSTP, Signal.TTIN, Signal.TTOU);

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
        Long.parseUnsignedLong(field(text, "\nSigBlk:\t"), 16),
        Long.parseUnsignedLong(field(text, "\nSigCgt:\t"), 16));
  }

  boolean isPending(Signal signal) {
    return has(ownSignals | sharedSignals, signal);
  }

  boolean hasOwnPending(Signal signal) {
    return has(ownSignals, signal);
  }

  boolean blocks(Signal signal) {
    return has(blockedSignals, signal);
  }

  /** Whether its program would learn of the signal, through a handler or by waiting for it. */
  boolean minds(Signal signal) {
    return has(blockedSignals | caughtSignals, signal);
  }

  boolean awaitsJobControl() {
    return JOB_CONTROL.stream().anyMatch(this::isPending);
  }

  private static boolean has(long set, Signal signal) {
    return (set >>> (signal.number() - 1) & 1) != 0;
  }

  private static String field(String text, String label) {
    int line = text.indexOf(label);
    return line < 0 ? "0" : text.substring(line + label.length(), text.indexOf('\n', line + 1));
  }
}
