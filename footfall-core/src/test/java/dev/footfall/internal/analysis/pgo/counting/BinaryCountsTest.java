package dev.footfall.internal.analysis.pgo.counting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BinaryCountsTest {
  private static final FileIdentity BUILD = FileIdentity.ofBuildId("aa11");

  @Test
  void mergesInAnyOrderAndGroupingToTheSameCounts() {
    for (int seed = 0; seed < 100; seed++) {
      BinaryCounts inTurn = new BinaryCounts(BUILD);
      List<BinaryCounts> parts = new ArrayList<>();
      for (int part = 0; part < 5; part++) {
        inTurn.addAll(randomCounts(5 * seed + part));
        parts.add(randomCounts(5 * seed + part));
      }
      Random random = new Random(seed);
      while (parts.size() > 1) {
        Collections.shuffle(parts, random);
        parts.getFirst().addAll(parts.removeLast());
      }

      assertThat(contentOf(parts.getFirst())).as("seed %d", seed).isEqualTo(contentOf(inTurn));
    }
  }

  @Test
  void addingToEmptyCountsLosesNothing() {
    for (int seed = 0; seed < 20; seed++) {
      BinaryCounts sum = new BinaryCounts(BUILD);
      sum.addAll(randomCounts(seed));

      assertThat(contentOf(sum)).isEqualTo(contentOf(randomCounts(seed)));
    }
  }

  @Test
  void refusesTheCountsOfAnotherBuild() {
    BinaryCounts other = new BinaryCounts(FileIdentity.ofBuildId("bb22"));

    assertThatIllegalArgumentException().isThrownBy(() -> randomCounts(1).addAll(other));
  }

  private static BinaryCounts randomCounts(int seed) {
    Random random = new Random(seed);
    BinaryCounts counts = new BinaryCounts(BUILD);
    for (PairCounts table : tablesOf(counts)) {
      for (int i = random.nextInt(100); i > 0; i--) {
        // A few counts are so large that their sums stop at the greatest long.
        long count = random.nextInt(50) == 0 ? Long.MAX_VALUE / 2 : random.nextInt(1000);
        table.add(random.nextInt(10), random.nextInt(10), count);
      }
    }
    counts.traced = random.nextInt(4) == 0;
    counts.samples = random.nextInt(1000);
    counts.loadSamples = random.nextInt(1000);
    counts.bogusRecords = random.nextInt(1000);
    counts.checked = random.nextInt(1000);
    counts.misplaced = random.nextInt(1000);
    for (BinaryCounts.Drop why : BinaryCounts.Drop.values()) {
      counts.drop(why, random.nextInt(1000));
    }
    return counts;
  }

  private static List<PairCounts> tablesOf(BinaryCounts counts) {
    BranchCounts branches = counts.branches;
    return List.of(
        branches.ranges(),
        branches.branches(),
        branches.mispredictions(),
        counts.hits,
        counts.loads);
  }

  private static List<Object> contentOf(BinaryCounts counts) {
    return List.of(
        tablesOf(counts).stream().map(PairCounts::sorted).toList(),
        Arrays.stream(BinaryCounts.Drop.values()).map(counts::dropped).toList(),
        counts.traced,
        counts.samples,
        counts.loadSamples,
        counts.bogusRecords,
        counts.checked,
        counts.misplaced);
  }
}
