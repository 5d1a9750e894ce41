package dev.footfall.internal.perfdata;

import dev.footfall.internal.model.stacks.Metric;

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

  /** What its periods measure, as one of {@link Metric}'s units. */
  public String unit() {
    boolean isClock =
        attr.type() == EventAttr.TYPE_SOFTWARE
            && (attr.config() == CPU_CLOCK || attr.config() == TASK_CLOCK);
    return isClock ? Metric.NANOSECONDS : Metric.COUNT;
  }

  public boolean isPageFault() {
    long config = attr.config();
    return attr.type() == EventAttr.TYPE_SOFTWARE
        && (config == PAGE_FAULTS || config == MINOR_FAULTS || config == MAJOR_FAULTS);
  }
}
