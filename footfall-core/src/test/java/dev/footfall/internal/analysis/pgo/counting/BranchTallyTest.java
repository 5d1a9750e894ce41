package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.model.branches.BranchCounts;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BranchTallyTest {
  private static final long NEWEST = 99;

  @Test
  void losesNothingWhenMoreEntriesComeThanItHolds() {
    Random random = new Random(5);
    BranchTally tally = new BranchTally();
    BranchCounts expected = new BranchCounts();
    for (int i = 0; i < 200_000; i++) {
      long from = random.nextInt(50);
      long to = random.nextInt(50);
      long runEnd = random.nextInt(50);
      tally.addStack(new long[] {runEnd, NEWEST, 0, from, to, 0}, 2, i);
      expected.addBranch(runEnd, NEWEST, i);
      expected.addBranch(from, to, from == EXTERNAL && to == EXTERNAL ? 0 : i);
      expected.addRange(to, runEnd, to == EXTERNAL || runEnd == EXTERNAL ? 0 : i);
    }

    assertThat(tally.counts().branches().sorted()).isEqualTo(expected.branches().sorted());
    assertThat(tally.counts().ranges().sorted()).isEqualTo(expected.ranges().sorted());
  }
}
