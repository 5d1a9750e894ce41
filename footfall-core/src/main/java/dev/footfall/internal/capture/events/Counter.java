package dev.footfall.internal.capture.events;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.AttrBuilder;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One event of one thread and its descendants, on one CPU. */
public record Counter(Descriptor descriptor) {
  static final int ANY_CPU = -1;
  static final int ANY_THREAD = -1;

  /** The read format for {@link #timeEnabled}. */
  static final long TIME_ENABLED = 1;

  private static final int OWN_THREAD = 0;

  private static final long ENABLE = 0x2400;
  private static final long DISABLE = 0x2401;
  private static final long REFRESH = 0x2402;
  private static final long SET_PERIOD = 0x40082404L;
  private static final long SET_OUTPUT = 0x2405;
  private static final long SET_FILTER = 0x40082406L;
  private static final long GET_ID = 0x80082407L;

  /** What a counter has seen. The kernel counts {@code lost} only if it was asked to. */
  public record Totals(long events, long lost) {}

  static Counter open(String name, byte[] attr, int tid, int cpu) {
    return new Counter(Descriptor.openPerfEvent(name, attr, tid, cpu));
  }

  /** Why the kernel would not open an event on this thread, or null if it would. */
  static @Nullable SystemCallException refusal(String name, AttrBuilder attr) {
    try {
      byte[] disabled = attr.forKernel().flags(AttrBuilder.DISABLED).toArray();
      open(name, disabled, OWN_THREAD, ANY_CPU).descriptor.close();
      return null;
    } catch (SystemCallException e) {
      return e;
    }
  }

  static boolean isDenied(SystemCallException failure) {
    return failure.is(Errno.EACCES) || failure.is(Errno.EPERM);
  }

  long id() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment id = arena.allocate(JAVA_LONG);
      descriptor.ioctl("cannot identify the counter", GET_ID, id.address());
      return id.get(JAVA_LONG, 0);
    }
  }

  void shareRingOf(Counter owner) {
    descriptor.ioctl("cannot share a ring", SET_OUTPUT, owner.descriptor.number());
  }

  void filter(String expression) {
    try (Arena arena = Arena.ofConfined()) {
      descriptor.ioctl("cannot set a filter", SET_FILTER, arena.allocateFrom(expression).address());
    }
  }

  /** Tasks that have inherited the counter keep the period that they were born with. */
  void setPeriod(long period) {
    try (Arena arena = Arena.ofConfined()) {
      descriptor.ioctl(
          "cannot set a period", SET_PERIOD, arena.allocateFrom(JAVA_LONG, period).address());
    }
  }

  void enable() {
    descriptor.ioctl("cannot start counting", ENABLE, 0);
  }

  /** The kernel disables it again at its next sample. It must not be inherited. */
  void enableForOneSample() {
    descriptor.ioctl("cannot start counting", REFRESH, 1);
  }

  void disable() {
    descriptor.ioctl("cannot stop counting", DISABLE, 0);
  }

  long timeEnabled() {
    return readTwoWords()[1];
  }

  Totals read() {
    long[] words = readTwoWords();
    return new Totals(words[0], words[1]);
  }

  private long[] readTwoWords() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocate(JAVA_LONG, 2);
      descriptor.read(values);
      return values.toArray(JAVA_LONG);
    }
  }
}
