package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import org.jspecify.annotations.Nullable;

/** Runs the instructions of a line program, a row at a time. */
final class LineMachine {
  /** What a program's header says about its instructions. */
  record Parameters(
      int instructionSize,
      int initialFlags,
      int lineBase,
      int lineRange,
      int opcodeBase,
      Bytes operandCounts) {}

  /** Why the machine stopped. */
  enum Stop {
    ROW,
    SEQUENCE_END,
    PROGRAM_END
  }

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

  private final Cursor in;
  private final Parameters parameters;
  private final @Nullable FileTable files;

  private long address;
  private int file;
  private int line;
  private int column;
  private int flags;
  private int discriminator;

  /** The files that the program defines are added to {@code files}, if that is given. */
  LineMachine(Cursor in, Parameters parameters, @Nullable FileTable files) {
    this.in = in;
    this.parameters = parameters;
    this.files = files;
    startSequence();
  }

  long address() {
    return address;
  }

  void startSequence() {
    address = 0;
    file = 1;
    line = 1;
    column = 0;
    flags = parameters.initialFlags;
  }

  void addRowTo(LineRows rows) {
    rows.add(address, file, line, column << LineRows.FLAG_BITS | flags, discriminator);
  }

  /** Goes back to the state in which it made a row. */
  void restore(LineRows rows, int row) {
    address = rows.addresses[row];
    file = rows.files[row];
    line = rows.lines[row];
    column = rows.columnsAndFlags[row] >>> LineRows.FLAG_BITS;
    flags = rows.columnsAndFlags[row] & ((1 << LineRows.FLAG_BITS) - 1);
    discriminator = rows.discriminators[row];
  }

  Stop run() {
    discriminator = 0;
    flags &= LineRows.STATEMENT;
    while (in.hasRemaining()) {
      int opcode = in.u8();
      if (opcode >= parameters.opcodeBase) {
        int both = opcode - parameters.opcodeBase;
        int instructions = both / parameters.lineRange;
        advance(instructions);
        line += parameters.lineBase + both - instructions * parameters.lineRange;
        return Stop.ROW;
      }
      switch (opcode) {
        case EXTENDED -> {
          if (runExtended() == END_SEQUENCE) {
            return Stop.SEQUENCE_END;
          }
        }
        case COPY -> {
          return Stop.ROW;
        }
        case ADVANCE_PC -> advance(in.uleb128());
        case ADVANCE_LINE -> line += (int) in.sleb128();
        case SET_FILE -> file = (int) in.uleb128();
        case SET_COLUMN -> column = (int) in.uleb128();
        case NEGATE_STMT -> flags ^= LineRows.STATEMENT;
        case CONST_ADD_PC -> advance((LAST_OPCODE - parameters.opcodeBase) / parameters.lineRange);
        case FIXED_ADVANCE_PC -> address += in.u16();
        case SET_PROLOGUE_END -> flags |= LineRows.PROLOGUE_END;
        default -> skipOperands(opcode);
      }
    }
    return Stop.PROGRAM_END;
  }

  private void skipOperands(int opcode) {
    for (int i = parameters.operandCounts.u8(opcode - 1); i > 0; i--) {
      in.uleb128();
    }
  }

  /** Returns the code of the instruction. */
  private int runExtended() {
    int length = in.count(in.uleb128(), 1);
    long next = in.position() + length;
    int opcode = length == 0 ? 0 : in.u8();
    if (opcode == SET_DISCRIMINATOR) {
      discriminator = (int) in.uleb128();
    } else if (opcode == SET_ADDRESS) {
      address = in.unsigned(length - 1);
    } else if (opcode == DEFINE_FILE && files != null) {
      files.readFile(in);
    }
    in.seek(next);
    return opcode;
  }

  private void advance(long instructions) {
    address += instructions * parameters.instructionSize;
  }
}
