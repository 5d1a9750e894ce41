package dev.footfall.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PairCountsTest {
  @Property(seed = "5", tries = 100)
  void mergedHalvesCountAsAMapDoes(@ForAll List<Long> keys) {
    PairCounts even = new PairCounts();
    PairCounts odd = new PairCounts();
    Map<List<Long>, Long> expected = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      (i % 2 == 0 ? even : odd).add(keys.get(i), i % 3, i + 1L);
      expected.merge(List.of(keys.get(i), i % 3L), i + 1L, Long::sum);
    }
    even.addAll(odd);

    assertThat(even.sorted()).hasSize(expected.size()).isSorted();
    expected.forEach((key, count) -> assertThat(even.get(key.get(0), key.get(1))).isEqualTo(count));
  }

  @Example
  void aCountStopsAtTheLargest() {
    PairCounts counts = new PairCounts();
    counts.add(1, 2, Long.MAX_VALUE);
    counts.add(1, 2, 5);

    assertThat(counts.get(1, 2)).isEqualTo(Long.MAX_VALUE);
  }
}
