package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the {@code DW_CFA} instructions of one entry. */
public final class CfaProgram {
  /** Higher numbers are vector and status registers, on which no frame's address depends. */
  public static final int REGISTERS = 33;

  private static final int MAX_REMEMBERED_STATES = 256;
  private static final int MAX_ROWS = 100_000;

  private static final int OPERAND_MASK = 0x3f;
  private static final int ADVANCE_LOC = 0x40;
  static final int OFFSET = 0x80;
  private static final int RESTORE = 0xc0;
  static final int PRIMARY_MASK = 0xc0;

  private static final int NOP = 0x00;
  private static final int SET_LOC = 0x01;
  private static final int ADVANCE_LOC1 = 0x02;
  private static final int ADVANCE_LOC2 = 0x03;
  private static final int ADVANCE_LOC4 = 0x04;
  private static final int OFFSET_EXTENDED = 0x05;
  private static final int RESTORE_EXTENDED = 0x06;
  private static final int UNDEFINED = 0x07;
  private static final int SAME_VALUE = 0x08;
  private static final int REGISTER = 0x09;
  private static final int REMEMBER_STATE = 0x0a;
  private static final int RESTORE_STATE = 0x0b;
  static final int DEF_CFA = 0x0c;
  static final int DEF_CFA_REGISTER = 0x0d;
  static final int DEF_CFA_OFFSET = 0x0e;
  static final int DEF_CFA_EXPRESSION = 0x0f;
  private static final int EXPRESSION = 0x10;
  private static final int OFFSET_EXTENDED_SF = 0x11;
  private static final int DEF_CFA_SF = 0x12;
  private static final int DEF_CFA_OFFSET_SF = 0x13;
  private static final int VAL_OFFSET = 0x14;
  private static final int VAL_OFFSET_SF = 0x15;
  private static final int VAL_EXPRESSION = 0x16;
  private static final int AARCH64_NEGATE_RA_STATE_WITH_PC = 0x2c;
  private static final int AARCH64_NEGATE_RA_STATE = 0x2d;
  private static final int GNU_ARGS_SIZE = 0x2e;
  private static final int GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f;

  private final Cie cie;
  private final List<Row> rows = new ArrayList<>();
  private final Deque<State> remembered = new ArrayDeque<>();
  private State state = new State();
  private State initial = state;
  private long location;

  private static final class State {
    @Nullable Rule[] registers = new Rule[REGISTERS];
    int cfaRegister = -1;
    long cfaOffset;
    @Nullable Expression cfaExpression;

    /** Shared by the rows between two changes of a register. */
    @Nullable List<Row.Column> columns;

    State copy() {
      State copy = new State();
      copy.registers = registers.clone();
      copy.cfaRegister = cfaRegister;
      copy.cfaOffset = cfaOffset;
      copy.cfaExpression = cfaExpression;
      copy.columns = columns;
      return copy;
    }

    Row toRow(long start) {
      if (columns == null) {
        columns = new ArrayList<>();
        for (int register = 0; register < REGISTERS; register++) {
          Rule rule = registers[register];
          if (rule != null) {
            columns.add(new Row.Column(register, rule));
          }
        }
      }
      Rule cfa =
          cfaRegister < 0 ? new Rule.Undefined() : new Rule.RegisterPlus(cfaRegister, cfaOffset);
      return new Row(
          start, cfaExpression == null ? cfa : new Rule.Computed(cfaExpression), columns);
    }
  }

  private CfaProgram(Fde fde) {
    cie = fde.cie();
    location = fde.start();
  }

  /**
   * An entry's rows in order of address. The first starts where the entry does.
   *
   * @throws dev.footfall.internal.bytes.MalformedException if the instructions are damaged
   */
  public static List<Row> rows(Fde fde) {
    CfaProgram program = new CfaProgram(fde);
    program.run(fde.cie().instructions());
    program.initial = program.state.copy();
    program.run(fde.instructions());
    program.rows.add(program.state.toRow(program.location));
    return program.rows;
  }

  private void run(PlacedBytes instructions) {
    Cursor in = instructions.bytes().cursor(0);
    while (in.hasRemaining()) {
      int opcode = in.u8();
      int operand = opcode & OPERAND_MASK;
      switch (opcode & PRIMARY_MASK) {
        case ADVANCE_LOC -> advance(in, operand);
        case OFFSET -> set(operand, new Rule.SavedAt(scaled(in.uleb128())));
        case RESTORE -> restore(operand);
        default -> runExtended(opcode, in, instructions);
      }
    }
  }

  private void runExtended(int opcode, Cursor in, PlacedBytes instructions) {
    switch (opcode) {
      // A signature is stripped from every return address, so its state is not followed.
      case NOP, AARCH64_NEGATE_RA_STATE, AARCH64_NEGATE_RA_STATE_WITH_PC -> {}
      case GNU_ARGS_SIZE -> in.uleb128();
      case SET_LOC -> moveTo(in, instructions.pointer(in, cie.pointerEncoding()));
      case ADVANCE_LOC1 -> advance(in, in.u8());
      case ADVANCE_LOC2 -> advance(in, in.u16());
      case ADVANCE_LOC4 -> advance(in, in.u32());
      case REMEMBER_STATE -> remember(in);
      case RESTORE_STATE -> recall(in);
      case DEF_CFA -> defineCfa(register(in), in.uleb128());
      case DEF_CFA_SF -> defineCfa(register(in), scaled(in.sleb128()));
      case DEF_CFA_REGISTER -> defineCfa(register(in), state.cfaOffset);
      case DEF_CFA_OFFSET -> state.cfaOffset = in.uleb128();
      case DEF_CFA_OFFSET_SF -> state.cfaOffset = scaled(in.sleb128());
      case DEF_CFA_EXPRESSION -> state.cfaExpression = expression(in);
      case RESTORE_EXTENDED -> restore(register(in));
      case SAME_VALUE -> set(register(in), null);
      case UNDEFINED -> set(register(in), new Rule.Undefined());
      case REGISTER -> set(register(in), new Rule.RegisterPlus(register(in), 0));
      case OFFSET_EXTENDED -> set(register(in), new Rule.SavedAt(scaled(in.uleb128())));
      case OFFSET_EXTENDED_SF -> set(register(in), new Rule.SavedAt(scaled(in.sleb128())));
      case GNU_NEGATIVE_OFFSET_EXTENDED ->
          set(register(in), new Rule.SavedAt(-scaled(in.uleb128())));
      case VAL_OFFSET -> set(register(in), new Rule.CfaPlus(scaled(in.uleb128())));
      case VAL_OFFSET_SF -> set(register(in), new Rule.CfaPlus(scaled(in.sleb128())));
      case EXPRESSION -> set(register(in), new Rule.SavedAtExpression(expression(in)));
      case VAL_EXPRESSION -> set(register(in), new Rule.Computed(expression(in)));
      default -> throw in.malformed("unknown call-frame instruction " + Text.hex(opcode));
    }
  }

  private void advance(Cursor in, long units) {
    moveTo(in, location + units * cie.codeAlignment());
  }

  private void moveTo(Cursor in, long next) {
    if (next - location < 0) {
      throw in.malformed("call-frame instructions run backwards");
    }
    if (rows.size() == MAX_ROWS) {
      throw in.malformed("call-frame instructions make too many rows");
    }
    if (next != location) {
      rows.add(state.toRow(location));
      location = next;
    }
  }

  private void remember(Cursor in) {
    if (remembered.size() == MAX_REMEMBERED_STATES) {
      throw in.malformed("call-frame instructions remember too many states");
    }
    remembered.push(state.copy());
  }

  private void recall(Cursor in) {
    if (remembered.isEmpty()) {
      throw in.malformed("call-frame instructions restore a state that was not remembered");
    }
    state = remembered.pop();
  }

  private void defineCfa(int register, long offset) {
    state.cfaRegister = register;
    state.cfaOffset = offset;
    state.cfaExpression = null;
  }

  private void restore(int register) {
    set(register, register < REGISTERS ? initial.registers[register] : null);
  }

  private void set(int register, @Nullable Rule rule) {
    if (register < REGISTERS) {
      state.registers[register] = rule;
      state.columns = null;
    }
  }

  private long scaled(long units) {
    return units * cie.dataAlignment();
  }

  /** All registers that are not followed get the number {@link #REGISTERS}. */
  static int register(Cursor in) {
    long number = in.uleb128();
    return number >= 0 && number < REGISTERS ? (int) number : REGISTERS;
  }

  private static Expression expression(Cursor in) {
    return new Expression(in.slice(in.uleb128()));
  }
}
