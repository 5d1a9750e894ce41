package dev.footfall.internal.model.stacks;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.RadixOrder;
import java.util.ArrayList;
import java.util.List;

/** Puts a {@link TimeLog} in order, one period at a time, so that few entries are unpacked. */
final class TimeSorter {
  private static final int ENTRIES_IN_PERIOD = 1 << 14;

  private final LongArrayList times = new LongArrayList();
  private final LongArrayList stacks = new LongArrayList();
  private final LongArrayList samples = new LongArrayList();
  private final LongArrayList weights = new LongArrayList();

  private TimeSorter() {}

  static void forEach(TimeLog log, TimeLog.Visitor visitor) {
    List<TimeLog> latestFirst = periodsOf(log).reversed();
    while (!latestFirst.isEmpty()) {
      TimeSorter period = new TimeSorter();
      latestFirst.removeLast().forEach(period::add);
      period.visitInOrder(visitor);
    }
  }

  private static List<TimeLog> periodsOf(TimeLog log) {
    class Extent {
      long entries;
      long last;
    }
    Extent extent = new Extent();
    log.forEach((time, _, _, _) -> {
      extent.entries++;
      extent.last = Math.max(extent.last, time);
    });
    long width = Math.max(1, extent.last / (1 + extent.entries / ENTRIES_IN_PERIOD));
    List<TimeLog> periods = new ArrayList<>();
    while (periods.size() <= extent.last / width) {
      periods.add(new TimeLog());
    }
    log.forEach((time, stack, count, weight) ->
        periods.get((int) (time / width)).add(time, stack, count, weight));
    return periods;
  }

  private void add(long time, int stack, long count, long weight) {
    times.add(time);
    stacks.add(stack);
    samples.add(count);
    weights.add(weight);
  }

  private void visitInOrder(TimeLog.Visitor visitor) {
    int[] order = RadixOrder.of(times.buffer, stacks.buffer, times.size());
    for (int i = 0; i < order.length; ) {
      long time = times.buffer[order[i]];
      long stack = stacks.buffer[order[i]];
      long count = 0;
      long weight = 0;
      for (;
          i < order.length && times.buffer[order[i]] == time && stacks.buffer[order[i]] == stack;
          i++) {
        count += samples.buffer[order[i]];
        weight += weights.buffer[order[i]];
      }
      visitor.visit(time, (int) stack, count, weight);
    }
  }
}
