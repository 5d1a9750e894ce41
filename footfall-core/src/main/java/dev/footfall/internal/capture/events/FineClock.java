package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A faster twin of a recording's clock event, which writes to the same rings. It is opened on
 * chosen threads, and whatever they start from then on inherits it.
 */
final class FineClock implements AutoCloseable {
  /** A young task's stack is shallow, and a small ring has no room for many whole copies. */
  private static final int SMALLEST_COPY = 16 << 10;

  private static final int SAMPLES_PER_RING = 256;

  /** How late the recorder may come to a ring. */
  private static final long RING_NANOS = TimeUnit.MILLISECONDS.toNanos(12);

  private final AttrBuilder attr;
  private final Map<Integer, Counter> ringOwners;
  private final List<Counter> counters = new ArrayList<>();
  private final List<Counter> separators = new ArrayList<>();
  private final LongHashSet ids = new LongHashSet();
  private final long shortestPeriod;
  private int cpus;

  /** The owners of the rings are given by CPU. */
  FineClock(AttrBuilder clock, Map<Integer, Counter> ringOwners, int ringSize) {
    this.ringOwners = ringOwners;
    int copy =
        Math.min(
            clock.toAttr().userStackSize(), Math.max(SMALLEST_COPY, ringSize / SAMPLES_PER_RING));
    attr = clock.copy().withoutFlags(EventAttr.FREQ | AttrBuilder.ENABLE_ON_EXEC);
    if (copy != 0) {
      attr.userStack(copy);
    }
    long safeRate = Math.max(1, KernelFiles.setting("perf_event_max_sample_rate", 1) / 2);
    shortestPeriod =
        Math.max(
            TimeUnit.SECONDS.toNanos(1) / safeRate,
            RING_NANOS * (RingSizes.SAMPLE_WITHOUT_STACK + copy) / ringSize);
  }

  /** The least that the rings can take, and that the kernel will not throttle. */
  long shortestPeriod() {
    return shortestPeriod;
  }

  /** Whether a record with this id is its own, from before or after {@link #close}. */
  boolean wrote(long id) {
    return ids.contains(id);
  }

  /** Call it once the rings have been emptied after {@link #close}. */
  void forgetIds() {
    ids.clear();
  }

  /** Whether a CPU has come online since it was opened. */
  boolean missesACpu() {
    return !counters.isEmpty() && cpus != ringOwners.size();
  }

  void openOn(int tid, long period) {
    cpus = ringOwners.size();
    try {
      // The kernel swaps the events of a parent and a child that has them all, and the child would
      // then take the parent's half-run period to its grave. One that is not inherited prevents it.
      byte[] separator = Events.dummy().flags(AttrBuilder.DISABLED).toArray();
      separators.add(Counter.open("a thread", separator, tid, Counter.ANY_CPU));
      byte[] fine = attr.period(period).toArray();
      for (Map.Entry<Integer, Counter> ring : ringOwners.entrySet()) {
        Counter counter = Counter.open("short threads", fine, tid, ring.getKey());
        counters.add(counter);
        ids.add(counter.id());
        counter.shareRingOf(ring.getValue());
        counter.enable();
      }
    } catch (SystemCallException _) {
      // It has ended, or descriptors have run out. The usual clock still samples its children.
    }
  }

  /** For the tasks that start from now on. */
  void setPeriod(long period) {
    for (Counter counter : counters) {
      counter.setPeriod(period);
    }
  }

  /** Takes it from every task that has it. It may be opened again. */
  @Override
  public void close() {
    counters.addAll(separators);
    counters.forEach(counter -> counter.descriptor().close());
    counters.clear();
    separators.clear();
  }
}
