package dev.footfall.internal.capture.alloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The estimates, on simulated programs whose true bytes are known. */
class WeightsTest {
  private static final long BUFFER = 64 << 10;
  private static final long SMALL = 64;
  private static final long MILLISECOND = 1_000_000;

  /** An object that does not fit is put elsewhere, unless little of the buffer is left. */
  @ParameterizedTest
  @ValueSource(longs = {64, 900, 3000, 10_000, 60_000, 70_000, 1_000_000})
  void objectsOfAnySizeGetTheirShareAmongSmallOnes(long size) {
    // One that nearly fills a buffer fits only at its start, which is no random place.
    double tolerance = size > BUFFER / 2 && size < BUFFER ? 0.04 : 0.02;
    Random random = new Random(size);
    BufferWeights weights = new BufferWeights();
    weights.startEmpty();
    double[] real = new double[2];
    double[] weighed = new double[2];
    long left = 0;
    while (real[0] + real[1] < 2e9) {
      int site = random.nextDouble() < 3.0 * SMALL / (3 * SMALL + size) ? 0 : 1;
      long bytes = site == 0 ? size : SMALL;
      real[site] += bytes;
      if (bytes <= left) {
        left -= bytes;
      } else if (left > BUFFER / 64 || bytes > BUFFER) {
        weighed[site] += weights.weigh(bytes, 0);
      } else {
        left = BUFFER - random.nextInt(1024);
        weighed[site] += weights.weigh(bytes, left + bytes);
      }
    }

    assertThat(weighed[0] / (weighed[0] + weighed[1]))
        .isCloseTo(real[0] / (real[0] + real[1]), within(tolerance));
    assertThat((weighed[0] + weighed[1]) / (real[0] + real[1])).isCloseTo(1, within(0.05));
  }

  @Test
  void burstsKeepTheirShareAndTheTotalIsTheCountedOneThoughEveryEstimateIsLow() {
    Random random = new Random(1);
    Calibration calibration = new Calibration();
    double[] real = new double[2];
    double[] weighed = new double[2];
    for (int interval = 0; interval < 20_000; interval++) {
      long allocated = 0;
      for (int i = 0; i < 100; i++) {
        // One step in ten is a burst of 27 objects, and a window sees one step in twenty.
        int site = random.nextInt(10) == 0 ? 0 : 1;
        int objects = site == 0 ? 27 : 1;
        real[site] += objects * BUFFER;
        allocated += objects * BUFFER;
        for (int hit = random.nextInt(20) == 0 ? objects : 0; hit > 0; hit--) {
          weighed[site] += calibration.weigh(BUFFER, 9);
        }
      }
      calibration.count(allocated);
    }

    assertThat(weighed[0] / (weighed[0] + weighed[1])).isCloseTo(0.75, within(0.03));
    assertThat((weighed[0] + weighed[1]) / (real[0] + real[1])).isCloseTo(1, within(0.01));
  }

  @ParameterizedTest
  @ValueSource(doubles = {40, 1e3, 1e5, 1e7})
  void aMinuteHasFewHitsHoweverFastTheProgramAllocates(double hitsPerSecond) {
    HitBudget budget = new HitBudget();
    double all = 0;
    for (int step = 0; step < 6000; step++) {
      long on = (long) (budget.share(0) * 10 * MILLISECOND);
      long hits = (long) (all + on * hitsPerSecond / 1e9) - (long) all;
      all += on * hitsPerSecond / 1e9;
      budget.add(hits, on, 10 * MILLISECOND);
    }

    // The first step is taken blindly.
    assertThat(all - hitsPerSecond / 400).isBetween(Math.min(3500, 55 * hitsPerSecond), 11_000.0);
  }
}
