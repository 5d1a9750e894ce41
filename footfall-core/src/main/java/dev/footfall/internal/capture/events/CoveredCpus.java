package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Cpus;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Knows which CPUs still need their counters.
 *
 * <p>A thread's counters outlast a time that their CPU is offline. The CPU's own, which a scope
 * has, are switched off for good, as on each suspend. Only their clocks tell, which stand still.
 */
public final class CoveredCpus {
  public static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(450);

  private static final class Witness {
    final Counter counter;
    long timeEnabled;
    long readAt = System.nanoTime();

    Witness(Counter counter) {
      this.counter = counter;
      timeEnabled = counter.timeEnabled();
    }

    /** Two equal readings alone could be those of a coarse clock. */
    boolean hasStopped() {
      long now = System.nanoTime();
      long before = timeEnabled;
      timeEnabled = counter.timeEnabled();
      boolean lags = timeEnabled - before < (now - readAt) / 2;
      readAt = now;
      return lags && counter.timeEnabled() == timeEnabled;
    }
  }

  private final Set<Integer> covered = new HashSet<>();
  private final Map<Integer, Witness> witnesses = new HashMap<>();
  private long lastLook = System.nanoTime() - LOOK_NANOS;

  /** The CPUs that are online and have no counters. From now on they count as covered. */
  public List<Integer> takeNew() {
    if (System.nanoTime() - lastLook < LOOK_NANOS) {
      return List.of();
    }
    lastLook = System.nanoTime();
    witnesses.entrySet().removeIf(it -> it.getValue().hasStopped() && covered.remove(it.getKey()));
    List<Integer> online = Cpus.online();
    online.removeAll(covered);
    covered.addAll(online);
    return online;
  }

  /** Takes an enabled counter of the CPU's own, which was opened with its time to be read. */
  void watch(int cpu, Counter counter) {
    witnesses.put(cpu, new Witness(counter));
  }

  /** It went offline before it had all its counters. */
  void missed(int cpu) {
    covered.remove(cpu);
  }

  boolean missedAll(List<Integer> cpus) {
    return Collections.disjoint(covered, cpus);
  }
}
