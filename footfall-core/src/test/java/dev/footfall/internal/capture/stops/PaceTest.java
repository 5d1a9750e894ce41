package dev.footfall.internal.capture.stops;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final double BUDGET = 0.05;

  @Property(seed = "5", tries = 100)
  void theBudgetHoldsFromTheFirstTenSamples(
      @ForAll @LongRange(min = 100_000, max = 4_000_000) long stop) {
    Pace pace = Pace.within(BUDGET);
    double running = 0;
    for (int i = 0; i < 10; i++) {
      running += pace.period();
      pace.threadWasHeldFor(stop);
    }

    assertThat(10 * stop / running).isBetween(BUDGET / 4, BUDGET);
  }

  @Test
  void aHeadStartServesAShortRunAndIsPaidForWithinAMinute() {
    assertThat(stopsOfHalfAMillisecondIn(3)).isGreaterThan(100);
    assertThat(stopsOfHalfAMillisecondIn(60) * 0.0005 / 60).isBetween(0.003, 0.01);
  }

  private static int stopsOfHalfAMillisecondIn(int seconds) {
    Pace pace = Pace.eventuallyWithin(0.01);
    int stops = 0;
    for (long ran = 0; ran < seconds * 1_000_000_000L; stops++) {
      long period = pace.period();
      ran += period;
      pace.threadsRanFor(period);
      pace.threadWasHeldFor(500_000);
    }
    return stops;
  }

  @Test
  void oneStallLeavesNoLongGap() {
    Pace pace = Pace.within(BUDGET);
    for (int i = 0; i < 100; i++) {
      pace.threadWasHeldFor(1_000_000);
    }
    long before = pace.period();
    pace.threadWasHeldFor(1_000_000_000);

    assertThat(pace.period()).isBetween(before + 1, before * 11 / 10);
  }
}
