package dev.footfall.internal.export.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeLog;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewerCellsTest {
  private static final int SLICES = 4;
  private static final int SAMPLES = 5;

  @Test
  void samplesWithNoTimeGoIntoTheFirstSliceBesideThoseThatHaveOne() {
    StackProfile.Builder profile = new StackProfile.Builder();
    int stack = profile.add(new int[] {profile.thread(new ThreadLabel(1, 1, "t")), 0}, 2, 10, 10);
    TimeLog times = new TimeLog();
    times.add(100, 0, 1, 1);
    times.add(7, 0, 2, 2);
    times.add(100, 0, 3, 3);
    profile.addTimes(times, new int[] {stack});

    ViewerCells cells =
        new ViewerCells(
            profile.build(new Metric("cycles", Metric.COUNT)),
            new int[] {1},
            new int[1],
            100,
            List.of());

    assertThat(cells.columns().get(SLICES).toArray()).as("steps").containsExactly(0, 7, 93);
    assertThat(cells.columns().get(SAMPLES).toArray()).containsExactly(4, 2, 4);
  }
}
