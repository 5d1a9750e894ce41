package dev.footfall.internal.flow.trace;

import java.util.ArrayList;
import java.util.List;

/** Which thread had a CPU when, as a list of turns. */
public final class Schedule {
  /** From {@code time} on, {@code thread} runs. */
  public record Switch(long time, ThreadId thread) implements Comparable<Switch> {
    @Override
    public int compareTo(Switch other) {
      return Long.compare(time, other.time);
    }
  }

  private final List<Switch> switches = new ArrayList<>();

  /** Switches may be in any order; of those at one time, the last counts. */
  public Schedule(ThreadId first, List<Switch> later) {
    switches.add(new Switch(Long.MIN_VALUE, first));
    switches.addAll(later);
    switches.sort(null);
  }

  public static Schedule of(ThreadId only) {
    return new Schedule(only, List.of());
  }

  public ThreadId first() {
    return thread(0);
  }

  int turnAt(long time) {
    int low = 0;
    for (int high = switches.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (switches.get(middle).time <= time) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  ThreadId thread(int turn) {
    return switches.get(turn).thread;
  }

  long end(int turn) {
    return turn + 1 < switches.size() ? switches.get(turn + 1).time : Long.MAX_VALUE;
  }
}
