package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The rows that map a unit's addresses to source positions, read by index. Several rows may share
 * an address, and the last of them describes its instruction. Thread-safe.
 */
public final class LineTable {
  private final Unit unit;
  private final LineProgram program;
  private final long[] blockAddresses;
  private final int[] blockRows;
  private final int[] sequenceBlocks;
  private final RangeIndex sequences;

  /** Filled on demand. A race only makes equal rows twice. */
  private final AtomicReferenceArray<@Nullable LineRows> blocks;

  private LineTable(Unit unit, LineProgram program) {
    this.unit = unit;
    this.program = program;
    blockAddresses = program.heads.addresses;
    blockRows = program.blockRows.buffer;
    sequenceBlocks = program.sequenceBlocks.buffer;
    blocks = new AtomicReferenceArray<>(program.blockCount());
    // Backwards, so that the first copy of a folded function wins, as it did in the linker.
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (int i = program.sequenceEnds.size() - 1; i >= 0; i--) {
      ranges.add(blockAddresses[sequenceBlocks[i]], program.sequenceEnds.get(i), i);
    }
    sequences = ranges.build();
  }

  static LineTable of(Unit unit) {
    LineProgram program = new LineProgram(unit);
    try {
      if (unit.root().has(Attribute.STMT_LIST)) {
        program.index(unit.root().number(Attribute.STMT_LIST, 0));
      }
    } catch (FootfallException e) {
      unit.context().damaged(e);
    }
    return new LineTable(unit, program);
  }

  public int size() {
    return blockRows[blocks.length()];
  }

  /** The row that describes an address, or -1. */
  public int rowAt(long address) {
    int sequence = (int) sequences.find(address);
    if (sequence == RangeIndex.NONE) {
      return -1;
    }
    int block = blockAt(sequence, address);
    return blockRows[block] + rows(block).floor(address);
  }

  /** The innermost frame at an address of {@code function}. */
  DwarfFrame frameAt(long address, Declaration function) {
    int sequence = (int) sequences.find(address);
    if (sequence == RangeIndex.NONE) {
      return new DwarfFrame(function.name(), function.line(), null, 0, 0, 0);
    }
    LineRows rows = rows(blockAt(sequence, address));
    int row = rows.floor(address);
    return new DwarfFrame(
        function.name(),
        function.line(),
        path(rows.files[row]),
        rows.lines[row],
        rows.columnsAndFlags[row] >>> LineRows.FLAG_BITS,
        rows.discriminators[row]);
  }

  /** An address after {@code address}, up to which {@link #rowAt} is sure to stay the same. */
  long rowEnd(long address) {
    int sequence = (int) sequences.find(address);
    if (sequence == RangeIndex.NONE) {
      return address + 1;
    }
    int block = blockAt(sequence, address);
    LineRows rows = rows(block);
    int next = rows.floor(address) + 1;
    if (next < rows.size) {
      return rows.addresses[next];
    }
    return block + 1 < sequenceBlocks[sequence + 1] ? blockAddresses[block + 1] : address + 1;
  }

  public long address(int row) {
    int block = blockOf(row);
    return rows(block).addresses[row - blockRows[block]];
  }

  public @Nullable String file(int row) {
    int block = blockOf(row);
    return path(rows(block).files[row - blockRows[block]]);
  }

  public int line(int row) {
    int block = blockOf(row);
    return rows(block).lines[row - blockRows[block]];
  }

  public int column(int row) {
    return columnAndFlags(row) >>> LineRows.FLAG_BITS;
  }

  public int discriminator(int row) {
    int block = blockOf(row);
    return rows(block).discriminators[row - blockRows[block]];
  }

  /** Whether the compiler recommends the row as a place to stop for its line. */
  public boolean isStatement(int row) {
    return (columnAndFlags(row) & LineRows.STATEMENT) != 0;
  }

  public boolean isPrologueEnd(int row) {
    return (columnAndFlags(row) & LineRows.PROLOGUE_END) != 0;
  }

  /** The file that a number stands for in a row or an attribute; null if none does. */
  public @Nullable String path(long fileNumber) {
    try {
      return program.files.path(fileNumber);
    } catch (FootfallException e) {
      unit.context().damaged(e);
      return null;
    }
  }

  /** The checksum that DWARF 5 can give of a source file, or null. */
  public byte @Nullable [] md5Of(String path) {
    try {
      return program.files.md5Of(path);
    } catch (FootfallException e) {
      unit.context().damaged(e);
      return null;
    }
  }

  private int columnAndFlags(int row) {
    int block = blockOf(row);
    return rows(block).columnsAndFlags[row - blockRows[block]];
  }

  private int blockAt(int sequence, long address) {
    return RangeIndex.floor(
        blockAddresses, sequenceBlocks[sequence], sequenceBlocks[sequence + 1], address);
  }

  private int blockOf(int row) {
    int found = Arrays.binarySearch(blockRows, 0, blocks.length(), row);
    return found >= 0 ? found : -found - 2;
  }

  private LineRows rows(int block) {
    LineRows rows = blocks.get(block);
    if (rows == null) {
      rows = program.rowsOf(block);
      blocks.set(block, rows);
    }
    return rows;
  }
}
