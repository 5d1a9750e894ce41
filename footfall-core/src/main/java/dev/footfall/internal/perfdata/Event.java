package dev.footfall.internal.perfdata;

/**
 * One of the things that a recording counted.
 *
 * @param index its place in {@link PerfData#events}
 */
public record Event(int index, String name, EventAttr attr) {
  private static final int CPU_CLOCK = 0;
  private static final int TASK_CLOCK = 1;

  /** Whether periods are nanoseconds. */
  public boolean isClock() {
    return attr.type() == EventAttr.TYPE_SOFTWARE
        && (attr.config() == CPU_CLOCK || attr.config() == TASK_CLOCK);
  }
}
