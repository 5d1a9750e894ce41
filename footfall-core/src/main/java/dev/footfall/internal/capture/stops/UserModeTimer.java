package dev.footfall.internal.capture.stops;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Has the kernel send SIGSTOP to one thread soon, at a moment when that thread is in user mode. It
 * is a perf event, so it ends with this process. Any other signal could be blocked in the meantime,
 * and then be seen by {@code sigwait} or {@code sigpending}.
 */
final class UserModeTimer implements AutoCloseable {
  /** Of the thread's CPU time. In a virtual machine, a shorter one ends before the thread runs. */
  static final long PERIOD_NANOS = 30_000;

  private static final int ANY_CPU = -1;
  private static final long ENABLE = 0x2400;
  private static final long DISABLE = 0x2401;

  private static final byte[] ATTR =
      new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf("cpu-clock"))
          .flags(AttrBuilder.DISABLED | EventAttr.EXCLUDE_KERNEL | AttrBuilder.EXCLUDE_HYPERVISOR)
          .period(PERIOD_NANOS)
          .toArray();

  private final MemorySegment count = Arena.ofAuto().allocate(JAVA_LONG);
  private final int tid;
  private final Descriptor event;
  private final AsyncSignal signal;
  private long countWhenArmed;

  /** Throws a {@link dev.footfall.internal.linux.SystemCallException} if the kernel refuses. */
  UserModeTimer(int tid) {
    this.tid = tid;
    event = Descriptor.openPerfEvent("a timer", ATTR, tid, ANY_CPU);
    signal = new AsyncSignal(event).sends(Signal.STOP);
  }

  Descriptor descriptor() {
    return event;
  }

  void arm() {
    countWhenArmed = count();
    signal.aimAt(tid);
    event.ioctl("cannot start", ENABLE, 0);
  }

  /** From now on, its signal is either pending or will never come. */
  void disarm() {
    signal.aimAt(AsyncSignal.NOBODY);
    event.ioctl("cannot stop", DISABLE, 0);
  }

  /** The CPU time that the thread has had since {@link #arm}, in either mode. */
  long ranNanos() {
    return count() - countWhenArmed;
  }

  private long count() {
    event.read(count);
    return count.get(JAVA_LONG, 0);
  }

  @Override
  public void close() {
    event.close();
  }
}
