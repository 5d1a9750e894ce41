package dev.footfall.internal.model.report;

import java.util.List;

/**
 * The waits or the allocations of a profile, by the code that wanted them.
 *
 * @param rows the heaviest first
 */
public record Causes(List<Row> rows) {
  /** How a thread spent some time. Allocations are all {@link #WORK}. */
  public enum Kind {
    ON_CPU,
    WORK,
    IDLE
  }

  /**
   * The stacks that agree in all but their weight.
   *
   * @param what the reason of a wait, or the class of an object
   * @param function the program's own function that is nearest to the leaf
   * @param through the library function that it called, or empty
   * @param pool the name of the threads
   */
  public record Row(
      Kind kind, String what, String function, String through, String pool, long weight) {}

  public long weightOf(Kind kind) {
    return rows.stream().filter(row -> row.kind == kind).mapToLong(Row::weight).sum();
  }
}
