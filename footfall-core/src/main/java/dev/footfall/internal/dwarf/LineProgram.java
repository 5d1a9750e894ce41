package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.dwarf.LineMachine.Parameters;
import dev.footfall.internal.dwarf.LineMachine.Stop;

/**
 * A unit's line program, and an index of the sequences that describe live code. Most rows are never
 * asked for, so only the first of each block is kept, and the others are made again from it.
 */
final class LineProgram {
  private static final int ROWS_A_BLOCK = 32;

  final FileTable files;

  /** The first row of each block. */
  final LineRows heads = new LineRows();

  /** The number of each block's first row, and then that of the row after the last block. */
  final IntArrayList blockRows = IntArrayList.from(0);

  /** The first block of each whole sequence, and then the block after the last. */
  final IntArrayList sequenceBlocks = IntArrayList.from(0);

  final LongArrayList sequenceEnds = new LongArrayList();

  /** For each block, where the program goes on after the first row. */
  private final LongArrayList resumptions = new LongArrayList();

  private final Unit unit;
  private Bytes program = Bytes.EMPTY;
  private Parameters parameters = new Parameters(0, 0, 0, 0, 0, Bytes.EMPTY);

  LineProgram(Unit unit) {
    this.unit = unit;
    files = new FileTable(unit);
  }

  void index(long offset) {
    Bytes section = unit.section.section(DebugSection.LINE);
    Cursor start = section.cursor(offset);
    int offsetSize = Encoding.readOffsetSize(start);
    program = section.slice(0, Encoding.readEnd(start, offsetSize));
    unit.section.charge(DebugSection.LINE, offset, program.size() - offset);
    Cursor in = program.cursor(start.position()).readingAhead();
    readHeader(in, offsetSize);
    LineMachine machine = new LineMachine(in, parameters, files);
    while (in.hasRemaining()) {
      indexSequence(machine, in);
    }
  }

  /** How many blocks the whole sequences have. */
  int blockCount() {
    return sequenceBlocks.get(sequenceBlocks.size() - 1);
  }

  LineRows rowsOf(int block) {
    int count = blockRows.get(block + 1) - blockRows.get(block);
    Cursor in = program.cursor(resumptions.get(block)).readingAhead();
    LineMachine machine = new LineMachine(in, parameters, null);
    LineRows rows = new LineRows();
    rows.resize(count);
    machine.restore(heads, block);
    machine.addRowTo(rows);
    while (rows.size < count && machine.run() == Stop.ROW) {
      machine.addRowTo(rows);
    }
    return rows;
  }

  private void readHeader(Cursor in, int offsetSize) {
    int version = Encoding.readVersion(in);
    in.skip(version >= 5 ? 2 : 0); // sizes of an address and a segment
    long instructions = Encoding.readEnd(in, offsetSize);
    int instructionSize = in.u8();
    in.skip(version >= 4 ? 1 : 0); // operations in an instruction, for VLIW
    int initialFlags = in.u8() != 0 ? LineRows.STATEMENT : 0;
    int lineBase = (byte) in.u8();
    int lineRange = in.u8();
    int opcodeBase = in.u8();
    if (lineRange == 0 || opcodeBase == 0) {
      throw in.malformed("a line program has a line range or opcode base of 0");
    }
    parameters =
        new Parameters(
            instructionSize,
            initialFlags,
            lineBase,
            lineRange,
            opcodeBase,
            in.slice(opcodeBase - 1));
    files.read(in, new Encoding(version, unit.addressSize(), offsetSize));
    in.seek(instructions);
  }

  private void indexSequence(LineMachine machine, Cursor in) {
    int first = heads.size;
    machine.startSequence();
    Stop stop = machine.run();
    while (stop == Stop.ROW) {
      stop = indexBlock(machine, in);
    }
    if (stop == Stop.SEQUENCE_END
        && heads.size > first
        && unit.context().isCode(heads.addresses[first])) {
      sequenceBlocks.add(heads.size);
      sequenceEnds.add(machine.address());
    } else {
      heads.size = first;
      resumptions.elementsCount = first;
      blockRows.elementsCount = first + 1;
    }
  }

  /** The machine is at the block's first row. Returns what follows its last. */
  private Stop indexBlock(LineMachine machine, Cursor in) {
    machine.addRowTo(heads);
    resumptions.add(in.position());
    int count = 0;
    Stop stop;
    do {
      count++;
      stop = machine.run();
    } while (stop == Stop.ROW && count < ROWS_A_BLOCK);
    blockRows.add(blockRows.get(heads.size - 1) + count);
    return stop;
  }
}
