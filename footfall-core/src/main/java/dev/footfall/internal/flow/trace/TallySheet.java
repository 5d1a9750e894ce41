package dev.footfall.internal.flow.trace;

import dev.footfall.internal.tables.PairCounts;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How often each run of one family came after each opener, for {@link RangeCounter}. It is flat and
 * in the order of the runs' numbers, so that counting reads no object.
 *
 * <pre>
 * row: | the first three openers that the run came after | exit | a count for each | spare |
 * exit: | carries (1 bit) | tail (31 bits) |
 * </pre>
 */
final class TallySheet {
  /** In place of an opener's number, which counts from 1: no range is open. */
  static final int CLOSED = 0;

  /** Takes how often a run came after an opener. */
  interface Visitor {
    void visit(Run run, int opener, long count);
  }

  private static final int UNUSED = Integer.MAX_VALUE;
  private static final int WAYS = 3;
  private static final int EXIT = WAYS;
  private static final int TO_COUNT = WAYS + 1;
  private static final int ROW = 2 * TO_COUNT;
  private static final int FULL = Integer.MAX_VALUE;
  private static final int SIGN = Integer.SIZE - 1;

  final Object family;

  private @Nullable Run[] runs = new Run[0];
  private int[] cells = {};
  private int leftOpen;

  /** By run and opener, what the rows have no room for. */
  private final PairCounts others = new PairCounts();

  TallySheet(Object family) {
    this.family = family;
  }

  boolean has(Run run) {
    return run.number < runs.length && runs[run.number] != null;
  }

  /** Returns how many rows that took. */
  int makeRoomFor(Run run) {
    int rows = runs.length;
    if (run.number >= rows) {
      runs = Arrays.copyOf(runs, 2 * Integer.highestOneBit(run.number));
      cells = Arrays.copyOf(cells, ROW * runs.length);
      Arrays.fill(cells, ROW * rows, cells.length, UNUSED);
    }
    return runs.length - rows;
  }

  /**
   * Starts a run's row.
   *
   * @param tail the opener of the range that it leaves open
   * @param carries whether it closes no range, so that one which is open stays so instead
   */
  void add(Run run, int tail, boolean carries) {
    runs[run.number] = run;
    cells[ROW * run.number + EXIT] = carries ? tail | Integer.MIN_VALUE : tail;
  }

  /** Counts a run that has a row, and returns the opener after it. */
  int count(Run run, int opener) {
    int row = ROW * run.number;
    int cell = row;
    while (cell < row + WAYS && cells[cell] != opener && cells[cell] != UNUSED) {
      cell++;
    }
    if (cell == row + WAYS) {
      others.add(run.number, opener, 1);
    } else if (cells[cell] == UNUSED) {
      cells[cell] = opener;
      cells[cell + TO_COUNT] = 1;
    } else if (cells[cell + TO_COUNT] == FULL) {
      others.add(run.number, opener, FULL);
      cells[cell + TO_COUNT] = 1;
    } else {
      cells[cell + TO_COUNT]++;
    }
    return after(opener, cells[row + EXIT]);
  }

  /**
   * Counts runs by number, up to a negative one or one whose row cannot take it, and returns that
   * one's index. Which opener comes next cannot be predicted, so there is no branch on it.
   */
  int countFamiliar(int[] numbers, int from, int firstOpener) {
    int[] known = cells;
    int opener = firstOpener;
    int at = from;
    for (int row; (row = ROW * numbers[at]) >= 0 && row < known.length; at++) {
      int exit = known[row + EXIT];
      int cell = row + isEqual(opener, known[row + 1]) + 2 * isEqual(opener, known[row + 2]);
      int count = known[cell + TO_COUNT];
      if (known[cell] != opener || count == FULL) {
        break;
      }
      known[cell + TO_COUNT] = count + 1;
      opener = after(opener, exit);
    }
    leftOpen = opener;
    return at;
  }

  /** The opener at which {@link #countFamiliar} stopped. */
  int leftOpen() {
    return leftOpen;
  }

  /** Tells each run's counts by opener, and again in any parts that add up to its total. */
  void forEach(Visitor byOpener, ObjLongConsumer<Run> inAll) {
    for (Run run : runs) {
      if (run != null) {
        inAll.accept(run, visitRow(run, byOpener));
      }
    }
    for (PairCounts.Entry other : others.sorted()) {
      Run run = Objects.requireNonNull(runs[(int) other.first()]);
      byOpener.visit(run, (int) other.second(), other.count());
      inAll.accept(run, other.count());
    }
  }

  private long visitRow(Run run, Visitor visitor) {
    int row = ROW * run.number;
    long sum = 0;
    for (int cell = row; cell < row + WAYS && cells[cell] != UNUSED; cell++) {
      visitor.visit(run, cells[cell], cells[cell + TO_COUNT]);
      sum += cells[cell + TO_COUNT];
    }
    return sum;
  }

  private static int after(int opener, int exit) {
    int kept = opener & (exit >> SIGN);
    return kept | (exit & Integer.MAX_VALUE & -isEqual(kept, CLOSED));
  }

  /** 1 or 0, for numbers that are not negative. */
  private static int isEqual(int first, int second) {
    return ((first ^ second) - 1) >>> SIGN;
  }
}
