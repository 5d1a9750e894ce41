package dev.footfall.internal.capture.events;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The processor's breakpoints on some instructions of one process, in all its threads. Nothing is
 * written to the process, and it cannot see the traps. They are off until they are enabled.
 */
public final class Breakpoints implements AutoCloseable {
  static final int ON_WRITE = 2;

  private static final int ON_EXECUTION = 4;
  private static final int TYPE_BREAKPOINT = 5;
  private static final int KIND_FIELD = 52;

  /** As the kernel wants to be told it. */
  private static final int INSTRUCTION_LENGTH =
      Host.architecture().choose(Long.BYTES, Integer.BYTES);

  /** The second finds the threads that were started during the first, by one that it missed. */
  private static final int PASSES = 2;

  /** Is told of each counter before it can write to a ring. */
  interface Listener {
    void opened(long id, int breakpoint, int cpu);
  }

  /** A thread's breakpoints on one CPU are a group, which one call switches. */
  private final List<Counter> leaders = new ArrayList<>();

  private final List<Counter> counters = new ArrayList<>();
  private final int pid;
  private final List<byte[]> group = new ArrayList<>();
  private final Map<Integer, Counter> ringOwners;
  private final Set<Integer> coveredCpus = new HashSet<>();
  private final Listener listener;
  private boolean enabled;
  private boolean closed;

  /**
   * @param samples the event whose fields the samples are to have
   * @param ringOwners by CPU
   */
  Breakpoints(
      int pid,
      List<Long> addresses,
      AttrBuilder samples,
      Map<Integer, Counter> ringOwners,
      Listener listener) {
    this.pid = pid;
    this.ringOwners = ringOwners;
    this.listener = listener;
    // Another program has other code at these addresses.
    AttrBuilder common =
        KernelFeature.OWN_THREADS_ONLY
            .addIfPresentTo(samples.copy())
            .withoutFlags(AttrBuilder.ENABLE_ON_EXEC | AttrBuilder.DISABLED);
    for (long address : addresses) {
      AttrBuilder attr = at(common.copy(), ON_EXECUTION, address);
      group.add(attr.flags(group.isEmpty() ? AttrBuilder.DISABLED : 0).toArray());
    }
    try {
      coverNewCpus();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Makes an event a breakpoint that is sampled at each hit. */
  static AttrBuilder at(AttrBuilder attr, int kind, long address) {
    return attr.set(0, TYPE_BREAKPOINT, Integer.BYTES)
        .set(Long.BYTES, 0, Long.BYTES)
        .set(KIND_FIELD, kind, Integer.BYTES)
        .extraConfig(address, kind == ON_EXECUTION ? INSTRUCTION_LENGTH : Long.BYTES)
        .withoutFlags(EventAttr.FREQ)
        .period(1);
  }

  /** Why this user can have no breakpoints on this machine, or null. */
  public static @Nullable SystemCallException refusal() {
    return Counter.refusal("breakpoints", at(Events.dummy(), ON_EXECUTION, Ring.PAGE_SIZE));
  }

  /**
   * How long a hit holds up its thread: little on a real processor, and much under a hypervisor.
   */
  public static long trapNanos() {
    return TrapTime.NANOS;
  }

  /** Opens them on each CPU that has got a ring since the last call. */
  synchronized void coverNewCpus() {
    Map<Integer, Counter> rings = new TreeMap<>(ringOwners);
    rings.keySet().removeAll(coveredCpus);
    if (!closed && coveredCpus.addAll(rings.keySet())) {
      Tasks.forEachThread(pid, PASSES, tid -> openOn(tid, rings));
      if (enabled) {
        enable();
      }
    }
  }

  synchronized boolean isClosed() {
    return closed;
  }

  private void openOn(int tid, Map<Integer, Counter> rings) {
    try {
      for (Map.Entry<Integer, Counter> ring : rings.entrySet()) {
        Descriptor leader = null;
        for (int i = 0; i < group.size(); i++) {
          Counter counter =
              new Counter(
                  Descriptor.openPerfEvent(
                      "breakpoints", group.get(i), tid, ring.getKey(), leader));
          counters.add(counter);
          if (leader == null) {
            leader = counter.descriptor();
            leaders.add(counter);
          }
          listener.opened(counter.id(), i, ring.getKey());
          counter.shareRingOf(ring.getValue());
        }
      }
    } catch (SystemCallException e) {
      // A thread that has inherited them may have no room for a second set.
      if (!e.is(Errno.ESRCH) && !(e.is(Errno.ENOSPC) && counters.size() > group.size())) {
        throw e;
      }
    }
  }

  public synchronized void enable() {
    enabled = true;
    leaders.forEach(Counter::enable);
  }

  public synchronized void disable() {
    enabled = false;
    leaders.forEach(Counter::disable);
  }

  @Override
  public synchronized void close() {
    closed = true;
    // Without its leader, a member of a group would be on.
    counters.reversed().forEach(counter -> counter.descriptor().close());
    counters.clear();
    leaders.clear();
  }

  /** Measured on first use, with a word of our own. */
  private static final class TrapTime {
    private static final int TRIALS = 15;
    static final long NANOS = measure();

    private static long measure() {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment word = arena.allocate(JAVA_LONG);
        byte[] attr = at(Events.dummy(), ON_WRITE, word.address()).toArray();
        long[] times = new long[TRIALS];
        try (Descriptor _ = Descriptor.openPerfEvent("a watchpoint", attr, 0, Counter.ANY_CPU)) {
          for (int i = 0; i < TRIALS; i++) {
            long start = System.nanoTime();
            word.set(JAVA_LONG, 0, start);
            times[i] = System.nanoTime() - start;
          }
        }
        Arrays.sort(times);
        return times[TRIALS / 2];
      } catch (SystemCallException noRoom) {
        return 0;
      }
    }
  }
}
