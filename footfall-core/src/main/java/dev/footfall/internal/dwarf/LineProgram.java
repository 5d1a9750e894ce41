package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;

/** Runs a unit's line program, and keeps the sequences of rows that describe live code. */
final class LineProgram {
  // The DW_LNS codes.
  private static final int EXTENDED = 0;
  private static final int COPY = 1;
  private static final int ADVANCE_PC = 2;
  private static final int ADVANCE_LINE = 3;
  private static final int SET_FILE = 4;
  private static final int SET_COLUMN = 5;
  private static final int NEGATE_STMT = 6;
  private static final int CONST_ADD_PC = 8;
  private static final int FIXED_ADVANCE_PC = 9;
  private static final int SET_PROLOGUE_END = 10;

  // The DW_LNE codes.
  private static final int END_SEQUENCE = 1;
  private static final int SET_ADDRESS = 2;
  private static final int DEFINE_FILE = 3;
  private static final int SET_DISCRIMINATOR = 4;

  private static final int LAST_OPCODE = 255;

  final LineRows rows = new LineRows();
  final FileTable files;

  /** The first row of each whole sequence, and then the row after the last. */
  final IntArrayList sequenceRows = IntArrayList.from(0);

  final LongArrayList sequenceEnds = new LongArrayList();

  private final Unit unit;

  private int instructionSize;
  private int initialFlags;
  private int lineBase;
  private int lineRange;
  private int opcodeBase;
  private byte[] operandCounts = {};

  private long address;
  private int file;
  private int line;
  private int column;
  private int flags;
  private int discriminator;

  LineProgram(Unit unit) {
    this.unit = unit;
    files = new FileTable(unit);
  }

  void run(long offset) {
    Bytes section = unit.section.section(DebugSection.LINE);
    Cursor start = section.cursor(offset);
    int offsetSize = Encoding.readOffsetSize(start);
    long end = Encoding.readEnd(start, offsetSize);
    Cursor in = section.slice(0, end).cursor(start.position());
    readHeader(in, offsetSize);
    reset();
    while (in.hasRemaining()) {
      step(in);
    }
  }

  private void readHeader(Cursor in, int offsetSize) {
    int version = Encoding.readVersion(in);
    in.skip(version >= 5 ? 2 : 0); // sizes of an address and a segment
    long program = Encoding.readEnd(in, offsetSize);
    instructionSize = in.u8();
    in.skip(version >= 4 ? 1 : 0); // operations in an instruction, for VLIW
    initialFlags = in.u8() != 0 ? LineRows.STATEMENT : 0;
    lineBase = (byte) in.u8();
    lineRange = in.u8();
    opcodeBase = in.u8();
    if (lineRange == 0 || opcodeBase == 0) {
      throw in.malformed("a line program has a line range or opcode base of 0");
    }
    operandCounts = in.slice(opcodeBase - 1).toArray(0, opcodeBase - 1);
    files.read(in, new Encoding(version, unit.addressSize(), offsetSize));
    in.seek(program);
  }

  private void step(Cursor in) {
    int opcode = in.u8();
    if (opcode >= opcodeBase) {
      advance((opcode - opcodeBase) / lineRange);
      line += lineBase + (opcode - opcodeBase) % lineRange;
      emit();
      return;
    }
    switch (opcode) {
      case EXTENDED -> stepExtended(in);
      case COPY -> emit();
      case ADVANCE_PC -> advance(in.uleb128());
      case ADVANCE_LINE -> line += (int) in.sleb128();
      case SET_FILE -> file = (int) in.uleb128();
      case SET_COLUMN -> column = (int) in.uleb128();
      case NEGATE_STMT -> flags ^= LineRows.STATEMENT;
      case CONST_ADD_PC -> advance((LAST_OPCODE - opcodeBase) / lineRange);
      case FIXED_ADVANCE_PC -> address += in.u16();
      case SET_PROLOGUE_END -> flags |= LineRows.PROLOGUE_END;
      default -> {
        for (int i = operandCounts[opcode - 1]; i > 0; i--) {
          in.uleb128();
        }
      }
    }
  }

  private void stepExtended(Cursor in) {
    int length = in.count(in.uleb128(), 1);
    long next = in.position() + length;
    switch (length == 0 ? 0 : in.u8()) {
      case END_SEQUENCE -> endSequence();
      case SET_ADDRESS -> address = in.unsigned(length - 1);
      case DEFINE_FILE -> files.readFile(in);
      case SET_DISCRIMINATOR -> discriminator = (int) in.uleb128();
      default -> {}
    }
    in.seek(next);
  }

  private void advance(long instructions) {
    address += instructions * instructionSize;
  }

  private void emit() {
    rows.add(address, file, line, column << LineRows.FLAG_BITS | flags, discriminator);
    discriminator = 0;
    flags &= LineRows.STATEMENT;
  }

  private void endSequence() {
    int first = sequenceRows.get(sequenceRows.size() - 1);
    if (rows.size > first && unit.context().isCode(rows.addresses[first])) {
      sequenceRows.add(rows.size);
      sequenceEnds.add(address);
    } else {
      rows.size = first;
    }
    reset();
  }

  private void reset() {
    address = 0;
    file = 1;
    line = 1;
    column = 0;
    flags = initialFlags;
    discriminator = 0;
  }
}
