package dev.footfall.internal.capture.branches;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import dev.footfall.internal.perfdata.SampleField;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Has the kernel send SIGSTOP to one thread soon, at a moment when that thread is in user mode. It
 * is a perf event, so it ends with this process. Any other signal could be blocked in the meantime,
 * and then be seen by {@code sigwait} or {@code sigpending}.
 */
final class UserModeTimer implements AutoCloseable {
  private static final long PERIOD_NANOS = 100_000;
  private static final int ANY_CPU = -1;
  private static final int PAGE_SIZE = 4096;
  private static final int DATA_HEAD = 1024;
  private static final long ENABLE = 0x2400;
  private static final long DISABLE = 0x2401;

  private final Arena arena = Arena.ofShared();
  private final PollSet poll = new PollSet(1);
  private final Descriptor event;

  /** Mapped read-only, so that the kernel overwrites it. A record ends in its time. */
  private final MemorySegment ring;

  private long headWhenArmed;

  /** Throws a {@link dev.footfall.internal.linux.SystemCallException} if the kernel refuses. */
  UserModeTimer(int tid) {
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf("cpu-clock"))
            .flags(AttrBuilder.DISABLED | EventAttr.EXCLUDE_KERNEL | AttrBuilder.EXCLUDE_HYPERVISOR)
            .period(PERIOD_NANOS)
            .samples(SampleField.TIME)
            .clock(Clock.MONOTONIC.id())
            .wakeUpAt(1);
    event = Descriptor.openPerfEvent("a timer", attr.toArray(), tid, ANY_CPU);
    try {
      ring = event.map(0, 2L * PAGE_SIZE, Descriptor.PROT_READ, Descriptor.MAP_SHARED, arena);
      new AsyncSignal(event).sends(AsyncSignal.SIGSTOP).aimAt(tid);
    } catch (RuntimeException e) {
      arena.close();
      event.close();
      throw e;
    }
    poll.set(0, event);
  }

  Descriptor descriptor() {
    return event;
  }

  void arm() {
    headWhenArmed = head();
    event.ioctl("cannot start", ENABLE, 0);
  }

  void disarm() {
    event.ioctl("cannot stop", DISABLE, 0);
  }

  /** Waits at most this long for {@link #hasFired}. */
  void await(long nanoseconds) {
    poll.await(nanoseconds);
  }

  boolean hasFired() {
    return head() != headWhenArmed;
  }

  /** When it last fired, by the monotonic clock. */
  long firedAt() {
    return ring.get(JAVA_LONG, PAGE_SIZE + (head() - Long.BYTES) % PAGE_SIZE)
        + TimeNamespace.OWN_OFFSET;
  }

  @Override
  public void close() {
    arena.close();
    event.close();
  }

  private long head() {
    return (long) JAVA_LONG.varHandle().getAcquire(ring, (long) DATA_HEAD);
  }
}
