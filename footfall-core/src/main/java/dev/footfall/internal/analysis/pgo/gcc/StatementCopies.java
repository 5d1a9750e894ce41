package dev.footfall.internal.analysis.pgo.gcc;

import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.tables.PairCounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the copies of one function's statements that no discriminator tells apart, as unrolling,
 * peeling and jump threading make them. GCC marks the start of a statement in the line table, and
 * copies that mark with the code. A mark counts only in a block that has code of its line, since
 * the table does not say which inlined call it is in.
 *
 * @param <P> a position that gets a count
 */
final class StatementCopies<P> {
  private record Line(@Nullable String file, int number) {}

  private record Mark(Line line, int column, int discriminator) {}

  private record Statement<P>(P position, Mark mark) {}

  /** The code of one line in the current block. Scopes are the function or inlined calls. */
  private record Code<P>(Set<Long> scopes, Map<P, Long> counts) {}

  private final LineTable lines;
  private final Map<Line, Code<P>> block = new HashMap<>();
  private final Map<Statement<P>, Long> sums = new HashMap<>();
  private long blockStart;

  StatementCopies(LineTable lines) {
    this.lines = lines;
  }

  /**
   * Whether a unit has such marks, which have no code of their own. With {@code -g1} it has none,
   * and every change of line is flagged as a statement.
   */
  static boolean areMarkedIn(LineTable lines) {
    return IntStream.range(1, lines.size())
        .anyMatch(row ->
            !lines.isStatement(row)
                && lines.isStatement(row - 1)
                && lines.address(row) == lines.address(row - 1));
  }

  /** Adds the next instruction to the current block. */
  void add(long address, DwarfFrame frame, long scope, List<P> positions, long count) {
    if (count == 0) {
      return;
    }
    blockStart = block.isEmpty() ? address : blockStart;
    Code<P> code =
        block.computeIfAbsent(
            new Line(frame.file(), frame.line()),
            _ -> new Code<>(new HashSet<>(), new HashMap<>()));
    code.scopes.add(scope);
    positions.forEach(position -> code.counts.merge(position, count, Math::max));
  }

  /** Ends the current block before an address. */
  void endBlock(long end) {
    Map<Long, Mark> latest = new HashMap<>();
    Set<Mark> seen = new HashSet<>();
    for (int row = block.isEmpty() ? -1 : firstRow(); isBefore(row, end); row++) {
      Line line = new Line(lines.file(row), lines.line(row));
      Code<P> code = block.get(line);
      if (code == null || !lines.isStatement(row)) {
        continue;
      }
      Mark mark = new Mark(line, lines.column(row), lines.discriminator(row));
      // A macro's statements all have one mark. In an unrolled loop, others lie between.
      boolean isAgain =
          code.scopes.size() == 1 && !mark.equals(latest.put(code.scopes.iterator().next(), mark));
      if (seen.add(mark) || isAgain) {
        code.counts.forEach((position, count) ->
            sums.merge(new Statement<>(position, mark), count, PairCounts::sum));
      }
    }
    block.clear();
  }

  /** Gives each position the sum of each statement that it is part of. */
  void forEach(ObjLongConsumer<P> action) {
    sums.forEach((statement, sum) -> action.accept(statement.position, sum));
  }

  /** The last mark at the block's start. Those before it may end the block above. */
  private int firstRow() {
    int row = lines.rowAt(blockStart);
    if (row < 0 || lines.address(row) != blockStart) {
      return row < 0 ? row : row + 1;
    }
    while (row > 0 && !lines.isStatement(row) && lines.address(row - 1) == blockStart) {
      row--;
    }
    return row;
  }

  private boolean isBefore(int row, long end) {
    return row >= 0
        && row < lines.size()
        && Long.compareUnsigned(lines.address(row) - blockStart, end - blockStart) < 0;
  }
}
