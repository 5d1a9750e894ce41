package dev.footfall.internal.capture.wall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.footfall.internal.model.stacks.WallState;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LifeTest {
  private static final long MILLISECOND = 1_000_000;
  private static final WallStack SLEEP = WallStack.nowhere(WallState.SLEEP);
  private static final WallStack LOCK = WallStack.nowhere(WallState.LOCK);
  private static final WallStack CODE = WallStack.nowhere(WallState.RUNNING);

  private final Map<WallState, Long> paid = new EnumMap<>(WallState.class);
  private final Life.Ledger ledger =
      (_, _, stack, weight) -> paid.merge(stack.state, weight, Long::sum);
  private final Pool pool = new Pool(true);
  private final Life life = Life.found(1, 1, pool, ledger, 0);

  @Test
  void shortSleepsThatWereNotSeenAreNotGivenToALongWait() {
    long time = 0;
    for (int i = 0; i < 10_000; i++) {
      boolean locks = i % 100 == 99;
      long length = locks ? 20 * MILLISECOND : 200_000;
      life.switchedOut(time, false);
      if (locks || i % 1000 == 500) {
        life.read(locks ? LOCK : SLEEP, time + 10, time + 20);
      }
      life.switchedIn(time += length);
    }
    life.settle(time, true);

    assertThat(paid)
        .isEqualTo(Map.of(WallState.LOCK, 2000 * MILLISECOND, WallState.SLEEP, 9900 * 200_000L));
  }

  @Test
  void waitsOfOneLengthShareByHowOftenEachIsSeen() {
    Random random = new Random(1);
    long time = 0;
    for (int i = 0; i < 200_000; i++) {
      life.switchedOut(time, false);
      if (random.nextInt(37) == 0) {
        life.read(i % 4 == 0 ? LOCK : SLEEP, time + 10, time + 20);
      }
      life.switchedIn(time += MILLISECOND);
    }
    life.settle(time, true);

    assertThat(paid.get(WallState.LOCK)).isCloseTo(time / 4, withinPercentage(10));
  }

  @Test
  void aReadThatASwitchOverlapsIsDropped() {
    life.switchedOut(0, false);
    life.read(LOCK, 50, 150);
    life.switchedIn(100);
    life.switchedOut(120, false);
    life.confirm();
    life.settle(200, true);

    assertThat(paid).isEqualTo(Map.of(WallState.UNSEEN, 180L));
  }

  @Test
  void aThreadThatIsNeverHeardOfHasItsWholeLifeAtItsStack() {
    life.read(LOCK, 50, 60);
    life.confirm();
    life.payPresentWait(400);
    life.settle(1000, true);

    assertThat(paid).isEqualTo(Map.of(WallState.LOCK, 1000L));
  }

  @Test
  void aThreadThatWasNeverSeenBorrowsFromItsPool() {
    Life other = Life.born(1, 2, pool, ledger, 0);
    for (Life each : new Life[] {life, other}) {
      each.switchedIn(0);
      each.switchedOut(0, false);
    }
    life.read(LOCK, 10, 20);
    life.switchedIn(MILLISECOND);
    other.switchedIn(MILLISECOND);
    other.settle(MILLISECOND, true);

    assertThat(paid).isEqualTo(Map.of(WallState.LOCK, 2 * MILLISECOND));
  }

  @Test
  void threadsThatOnlyShareANameBorrowFromThoseThatHaveEnded() {
    Pool unnamed = new Pool(false);
    Life main = Life.found(1, 1, unnamed, ledger, 0);
    main.switchedOut(0, false);
    main.read(LOCK, 10, 20);
    main.switchedIn(MILLISECOND);
    for (int tid = 2; tid <= 4; tid++) {
      Life brief = Life.found(1, tid, unnamed, ledger, 0);
      brief.switchedOut(0, false);
      if (tid == 3) {
        brief.read(SLEEP, 10, 20);
      }
      brief.switchedIn(MILLISECOND);
      brief.end(MILLISECOND);
    }

    assertThat(paid)
        .isEqualTo(
            Map.of(
                WallState.LOCK,
                MILLISECOND,
                WallState.UNSEEN,
                MILLISECOND,
                WallState.SLEEP,
                2 * MILLISECOND));
  }

  @Test
  void everyNanosecondIsCountedOnceWhateverRecordsAreLost() {
    for (int seed = 0; seed < 200; seed++) {
      paid.clear();
      Random random = new Random(seed);
      Life any = Life.found(1, 1, new Pool(seed % 2 == 0), ledger, 0);
      long time = 0;
      for (int i = 0; i < 300; i++) {
        time += 1L << random.nextInt(30);
        switch (random.nextInt(9)) {
          case 0, 1 -> any.switchedIn(time);
          case 2, 3 -> any.switchedOut(time, random.nextBoolean());
          case 4 -> any.sampled(time, MILLISECOND);
          case 5 -> any.ranAt(time, CODE);
          case 6 -> any.read(SLEEP, time, time + random.nextInt(1000));
          case 7 -> any.confirm();
          default -> any.settle(time, random.nextBoolean());
        }
      }
      any.settle(time, true);

      long total = paid.values().stream().mapToLong(Long::longValue).sum();
      assertThat(total + any.takeUnsampled()).as("seed %d", seed).isEqualTo(time);
    }
  }
}
