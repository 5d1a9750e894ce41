package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.model.branches.BranchCounts;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BranchTallyTest {
  @Test
  void losesNothingWhenMoreEntriesComeThanItHolds() {
    Random random = new Random(5);
    BranchTally tally = new BranchTally();
    BranchCounts expected = new BranchCounts();
    for (int i = 0; i < 200_000; i++) {
      long from = random.nextInt(50);
      long to = random.nextInt(50);
      long runEnd = random.nextInt(50);
      tally.add(from, to, runEnd, i);
      expected.addBranch(from, to, i);
      expected.addRange(to, runEnd, to == EXTERNAL || runEnd == EXTERNAL ? 0 : i);
    }

    assertThat(tally.counts().branches().sorted()).isEqualTo(expected.branches().sorted());
    assertThat(tally.counts().ranges().sorted()).isEqualTo(expected.ranges().sorted());
  }
}
