package dev.footfall.internal.analysis.pgo.counting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class HalvesTest {
  private static final int BRANCHES = 900;

  @Test
  void aFewLongBurstsAreNotEnoughEvenIfTheyAgree() {
    Halves halves = burstsIn(1, 6);

    assertThat(halves.agreement()).isEqualTo(1);
    assertThat(Verdict.sufficiency(halves)).contains("too few", "17 times");
  }

  @Test
  void aSmallProgramNeedsFewerBurstsThanALargeOne() {
    assertThat(Verdict.sufficiency(burstsIn(10, 400))).contains("are enough");
    assertThat(Verdict.sufficiency(burstsIn(1000, 400))).contains("too few");
    assertThat(Verdict.sufficiency(burstsIn(1000, 20_000))).contains("are enough");
  }

  /** Each burst stays in one of some equally hot loops. */
  private static Halves burstsIn(int loops, int bursts) {
    Random random = new Random(3);
    BranchTally tally = new BranchTally();
    for (int burst = 0; burst < bursts; burst++) {
      long start = 0x1000 + 16L * random.nextInt(loops);
      tally.deal(burst % 2 == 0);
      tally.addStack(new long[] {start + 8, start, 0, start + 8, start, 0}, 2, BRANCHES);
    }
    Halves halves = new Halves();
    halves.whole.addAll(tally.counts().ranges());
    halves.first.addAll(tally.firstHalf());
    halves.samples = bursts;
    return halves;
  }
}
