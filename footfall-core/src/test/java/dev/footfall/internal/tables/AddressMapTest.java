package dev.footfall.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class AddressMapTest {
  @Test
  void agreesWithATreeMapWhileItGrowsAndEmpties() {
    Random random = new Random(5);
    AddressMap<Integer> ours = new AddressMap<>();
    TreeMap<Long, Integer> theirs = new TreeMap<>(Long::compareUnsigned);
    for (int step = 0; step < 60_000; step++) {
      long address = random.nextLong(-800, 800);
      boolean isGrowing = step / 10_000 % 2 == 0;
      if (random.nextInt(100) < (isGrowing ? 90 : 1)) {
        ours.put(address, step);
        theirs.put(address, step);
      } else {
        ours.remove(address);
        theirs.remove(address);
      }
      long sought = random.nextLong(-810, 810);
      assertThat(ours.get(sought)).isEqualTo(theirs.get(sought));
      assertThat(ours.atOrBelow(sought)).isEqualTo(valueOf(theirs.floorEntry(sought)));
      assertThat(ours.above(sought)).isEqualTo(valueOf(theirs.higherEntry(sought)));
      if (step % 7_001 == 0) {
        assertThat(ours.removeIf(value -> value % 50 != 0))
            .isEqualTo(theirs.values().removeIf(value -> value % 50 != 0));
        assertThat(ours.values()).containsExactlyElementsOf(theirs.values());
      }
    }
  }

  private static Integer valueOf(Map.Entry<Long, Integer> entry) {
    return entry == null ? null : entry.getValue();
  }
}
