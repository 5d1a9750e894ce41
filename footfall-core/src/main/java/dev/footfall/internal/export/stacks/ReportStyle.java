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
 */
public record ReportStyle(
    boolean lines, List<SortKey> sort, int maxRows, @Nullable Double percentLimit) {
  public static final ReportStyle DEFAULT =
      new ReportStyle(false, List.of(SortKey.FUNCTION, SortKey.FILE), Integer.MAX_VALUE, null);

  boolean isLargeEnough(long weight, long whole, double defaultLimit) {
    return 100.0 * weight >= (percentLimit == null ? defaultLimit : percentLimit) * whole;
  }
}
