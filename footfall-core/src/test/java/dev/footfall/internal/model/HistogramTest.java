package dev.footfall.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class HistogramTest {
  @Property(seed = "8", tries = 300)
  void agreesWithSortingToWithinOnePercent(
      @ForAll @Size(min = 1, max = 200) List<@LongRange(min = 0) Long> values,
      @ForAll @IntRange(max = 100) int percent,
      @ForAll @IntRange(max = 61) int power) {
    Histogram histogram = new Histogram();
    values.forEach(histogram::add);
    int rank = Math.max(1, Math.ceilDiv(percent * values.size(), 100));
    long exact = values.stream().sorted().toList().get(rank - 1);
    assertThat(histogram.percentile(percent)).isBetween(exact - exact / 100, exact);
    assertThat(histogram.countBetween(1L << power, 2L << power))
        .isEqualTo(
            values.stream().filter(value -> Long.highestOneBit(value) == 1L << power).count());
  }
}
