package dev.footfall.internal.perfdata;

import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.WallState;

/**
 * One of the things that a recording counted.
 *
 * @param index its place in {@link PerfData#events}
 */
public record Event(int index, String name, EventAttr attr) {
  private static final int CPU_CLOCK = 0;
  private static final int TASK_CLOCK = 1;
  private static final int PAGE_FAULTS = 2;
  private static final int MINOR_FAULTS = 5;
  private static final int MAJOR_FAULTS = 6;
  private static final int DUMMY = 9;

  /** What its periods measure, as one of {@link Metric}'s units. */
  public String unit() {
    boolean isClock =
        attr.type() == EventAttr.TYPE_SOFTWARE
            && (attr.config() == CPU_CLOCK || attr.config() == TASK_CLOCK);
    if (isMadeUp(AllocationEvent.NAME)) {
      return Metric.BYTES;
    }
    return isClock || isWall() ? Metric.NANOSECONDS : Metric.COUNT;
  }

  /** Whether footfall made its samples up, each with the number of a {@link WallState}. */
  public boolean isWall() {
    return isMadeUp(WallState.EVENT);
  }

  private boolean isMadeUp(String event) {
    return attr.type() == EventAttr.TYPE_SOFTWARE && attr.config() == DUMMY && name.equals(event);
  }

  public boolean isPageFault() {
    long config = attr.config();
    return attr.type() == EventAttr.TYPE_SOFTWARE
        && (config == PAGE_FAULTS || config == MINOR_FAULTS || config == MAJOR_FAULTS);
  }
}
