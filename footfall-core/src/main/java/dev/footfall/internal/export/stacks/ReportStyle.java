package dev.footfall.internal.export.stacks;

import dev.footfall.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a stack profile is laid out.
 *
 * @param lines whether frames are told apart by source line
 * @param sort the columns of {@code top}
 * @param maxRows of {@code top}
 * @param percentLimit hides smaller rows of {@code top} and {@code tree}; null for their defaults
 * @param idle whether the views for people show the time in which threads waited for work
 */
public record ReportStyle(
    boolean lines, List<SortKey> sort, int maxRows, @Nullable Double percentLimit, boolean idle) {
  public static final ReportStyle DEFAULT =
      new ReportStyle(
          false, List.of(SortKey.FUNCTION, SortKey.FILE), Integer.MAX_VALUE, null, false);

  public ReportStyle withMaxRows(int rows) {
    return new ReportStyle(lines, sort, rows, percentLimit, idle);
  }

  public ReportStyle withPercentLimit(double percent) {
    return new ReportStyle(lines, sort, maxRows, percent, idle);
  }

  boolean isLargeEnough(long weight, long whole, double defaultLimit) {
    return 100.0 * weight >= (percentLimit == null ? defaultLimit : percentLimit) * whole;
  }
}
