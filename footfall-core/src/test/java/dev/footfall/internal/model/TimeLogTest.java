package dev.footfall.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.model.stacks.TimeLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLogTest {
  private record Entry(long time, int stack, long samples, long weight) {}

  @ParameterizedTest
  @ValueSource(longs = {1, 700, 1L << 40, Long.MAX_VALUE})
  void entriesSurvivePackingRenumberingAndSorting(long duration) {
    Random random = new Random(duration);
    TimeLog first = new TimeLog();
    List<Entry> kept = new ArrayList<>();
    int[] once = {2, -1, 0, 1};
    int[] twice = {7, 7, Integer.MAX_VALUE};
    for (int i = 0; i < 50_000; i++) {
      long time = random.nextLong(duration);
      int stack = random.nextInt(once.length);
      long samples = random.nextInt(3);
      long weight = random.nextBoolean() ? 5 : random.nextLong(1L << 45);
      first.add(time, stack, samples, weight);
      if (once[stack] >= 0) {
        kept.add(new Entry(time, twice[once[stack]], samples, weight));
      }
    }
    TimeLog second = new TimeLog();
    second.addAll(first, once);
    TimeLog log = new TimeLog();
    log.addAll(second, twice);

    List<Entry> seen = new ArrayList<>();
    log.forEach(
        (time, stack, samples, weight) -> seen.add(new Entry(time, stack, samples, weight)));
    assertThat(seen).isEqualTo(kept);

    seen.clear();
    log.forEachInOrder(
        (time, stack, samples, weight) -> seen.add(new Entry(time, stack, samples, weight)));
    assertThat(seen).isEqualTo(summedInOrder(kept));
    assertThat(log.extent())
        .isEqualTo(new TimeLog.Extent(seen.getFirst().time, seen.getLast().time));
  }

  private static List<Entry> summedInOrder(List<Entry> entries) {
    Map<Entry, Entry> sums =
        new TreeMap<>(Comparator.comparingLong(Entry::time).thenComparingInt(Entry::stack));
    for (Entry entry : entries) {
      sums.merge(
          entry,
          entry,
          (a, b) -> new Entry(a.time, a.stack, a.samples + b.samples, a.weight + b.weight));
    }
    return List.copyOf(sums.values());
  }
}
