package dev.footfall.internal.jitdump;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The source lines of one function, by offset from its start. */
public final class JitLines {
  /**
   * The line of the code from {@code offset} up to the next row.
   *
   * @param file empty if unknown
   * @param line 0 for code that has none
   * @param column 0 if unknown
   */
  public record Row(long offset, String file, int line, int column) {}

  private static final Comparator<Row> BY_OFFSET = (a, b) -> Long.compare(a.offset, b.offset);

  public static final JitLines EMPTY = new JitLines(List.of());

  private final List<Row> rows;

  /** The rows may come in any order. Of those at one offset, the last counts. */
  public JitLines(List<Row> rows) {
    List<Row> sorted = new ArrayList<>(rows);
    sorted.sort(BY_OFFSET);
    this.rows = Collections.unmodifiableList(sorted);
  }

  public List<Row> rows() {
    return rows;
  }

  List<Row> rowsBefore(long offset) {
    return rows.subList(0, countUpTo(offset - 1));
  }

  /** The row that gives a line for the code at {@code offset}, if there is one. */
  public @Nullable Row at(long offset) {
    int count = countUpTo(offset);
    return count == 0 || rows.get(count - 1).line() <= 0 ? null : rows.get(count - 1);
  }

  private int countUpTo(long offset) {
    int low = 0;
    int high = rows.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rows.get(middle).offset() <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
