package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.model.RangeIndex;
import org.jspecify.annotations.Nullable;

/**
 * The rows that map a unit's addresses to source positions, read by index. Several rows may share
 * an address, and the last of them describes its instruction. Thread-safe.
 */
public final class LineTable {
  private final Unit unit;
  private final LineRows rows;
  private final FileTable files;
  private final int[] sequenceRows;
  private final RangeIndex sequences;

  private LineTable(Unit unit, LineProgram program) {
    this.unit = unit;
    rows = program.rows;
    files = program.files;
    sequenceRows = program.sequenceRows.toArray();
    rows.resize(size());
    // Backwards, so that the first copy of a folded function wins, as it did in the linker.
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (int i = program.sequenceEnds.size() - 1; i >= 0; i--) {
      ranges.add(rows.addresses[sequenceRows[i]], program.sequenceEnds.get(i), i);
    }
    sequences = ranges.build();
  }

  static LineTable of(Unit unit) {
    LineProgram program = new LineProgram(unit);
    try {
      if (unit.root().has(Attribute.STMT_LIST)) {
        program.run(unit.root().number(Attribute.STMT_LIST, 0));
      }
    } catch (FootfallException e) {
      unit.context().damaged(e);
    }
    return new LineTable(unit, program);
  }

  public int size() {
    return sequenceRows[sequenceRows.length - 1];
  }

  /** The row that describes an address, or -1. */
  public int rowAt(long address) {
    int sequence = (int) sequences.find(address);
    return sequence == RangeIndex.NONE
        ? -1
        : RangeIndex.floor(
            rows.addresses, sequenceRows[sequence], sequenceRows[sequence + 1], address);
  }

  /** An address after {@code address}, up to which {@link #rowAt} is sure to stay the same. */
  long rowEnd(long address) {
    int sequence = (int) sequences.find(address);
    if (sequence == RangeIndex.NONE) {
      return address + 1;
    }
    int end = sequenceRows[sequence + 1];
    int next = RangeIndex.floor(rows.addresses, sequenceRows[sequence], end, address) + 1;
    return next < end ? rows.addresses[next] : address + 1;
  }

  public long address(int row) {
    return rows.addresses[row];
  }

  public @Nullable String file(int row) {
    return path(rows.files[row]);
  }

  public int line(int row) {
    return rows.lines[row];
  }

  public int column(int row) {
    return rows.columnsAndFlags[row] >>> LineRows.FLAG_BITS;
  }

  public int discriminator(int row) {
    return rows.discriminators[row];
  }

  /** Whether the compiler recommends the row as a place to stop for its line. */
  public boolean isStatement(int row) {
    return (rows.columnsAndFlags[row] & LineRows.STATEMENT) != 0;
  }

  public boolean isPrologueEnd(int row) {
    return (rows.columnsAndFlags[row] & LineRows.PROLOGUE_END) != 0;
  }

  /** The file that a number stands for in a row or an attribute; null if none does. */
  public @Nullable String path(long fileNumber) {
    try {
      return files.path(fileNumber);
    } catch (FootfallException e) {
      unit.context().damaged(e);
      return null;
    }
  }
}
