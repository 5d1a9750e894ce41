package dev.footfall.internal.dwarf.cfi;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Text;
import java.util.OptionalLong;

/** One run of an {@link Expression}'s stack machine. */
final class Evaluation {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_STEPS = 1000;

  private static final int DEREF = 0x06;
  private static final int CONST1U = 0x08;
  private static final int CONST1S = 0x09;
  private static final int CONST2U = 0x0a;
  private static final int CONST2S = 0x0b;
  private static final int CONST4U = 0x0c;
  private static final int CONST4S = 0x0d;
  private static final int CONST8U = 0x0e;
  private static final int CONST8S = 0x0f;
  private static final int CONSTU = 0x10;
  private static final int CONSTS = 0x11;
  private static final int DUP = 0x12;
  private static final int DROP = 0x13;
  private static final int OVER = 0x14;
  private static final int PICK = 0x15;
  private static final int SWAP = 0x16;
  private static final int ROT = 0x17;
  private static final int ABS = 0x19;
  private static final int AND = 0x1a;
  private static final int DIV = 0x1b;
  private static final int MINUS = 0x1c;
  private static final int MOD = 0x1d;
  private static final int MUL = 0x1e;
  private static final int NEG = 0x1f;
  private static final int NOT = 0x20;
  private static final int OR = 0x21;
  private static final int PLUS = 0x22;
  private static final int PLUS_UCONST = 0x23;
  private static final int SHL = 0x24;
  private static final int SHR = 0x25;
  private static final int SHRA = 0x26;
  private static final int XOR = 0x27;
  private static final int BRA = 0x28;
  private static final int EQ = 0x29;
  private static final int GE = 0x2a;
  private static final int GT = 0x2b;
  private static final int LE = 0x2c;
  private static final int LT = 0x2d;
  private static final int NE = 0x2e;
  private static final int SKIP = 0x2f;
  private static final int LIT0 = 0x30;
  private static final int REG0 = 0x50;
  private static final int BREG0 = 0x70;
  private static final int REGX = 0x90;
  private static final int BREGX = 0x92;
  private static final int DEREF_SIZE = 0x94;
  private static final int NOP = 0x96;

  private final Cursor in;
  private final Expression.Machine machine;
  private final long[] stack = new long[MAX_DEPTH];
  private int depth;
  private boolean failed;

  Evaluation(Bytes code, Expression.Machine machine) {
    this.in = code.cursor(0);
    this.machine = machine;
  }

  long run(OptionalLong pushedFirst) {
    if (pushedFirst.isPresent()) {
      push(pushedFirst.getAsLong());
    }
    for (int steps = 0; in.hasRemaining() && !failed; steps++) {
      failed = steps == MAX_STEPS;
      int opcode = in.u8();
      if (opcode >= LIT0 && opcode < REG0) {
        push(opcode - LIT0);
      } else if (opcode >= REG0 && opcode < BREG0) {
        push(register(opcode - REG0));
      } else if (opcode >= BREG0 && opcode < REGX) {
        push(register(opcode - BREG0) + in.sleb128());
      } else {
        execute(opcode);
      }
    }
    return failed ? UNKNOWN : pop();
  }

  private void execute(int opcode) {
    switch (opcode) {
      case NOP -> {}
      case CONST1U -> push(in.u8());
      case CONST1S -> push((byte) in.u8());
      case CONST2U -> push(in.u16());
      case CONST2S -> push((short) in.u16());
      case CONST4U -> push(in.u32());
      case CONST4S -> push(in.i32());
      case CONST8U, CONST8S -> push(in.u64());
      case CONSTU -> push(in.uleb128());
      case CONSTS -> push(in.sleb128());
      case REGX -> push(register(CfaProgram.register(in)));
      case BREGX -> push(register(CfaProgram.register(in)) + in.sleb128());
      case DEREF -> push(load(pop(), Long.BYTES));
      case DEREF_SIZE -> push(load(pop(), in.u8()));
      case DUP -> push(pick(0));
      case OVER -> push(pick(1));
      case PICK -> push(pick(in.u8()));
      case DROP -> pop();
      case SWAP -> sinkTop(1);
      case ROT -> sinkTop(2);
      case ABS -> push(Math.abs(pop()));
      case NEG -> push(-pop());
      case NOT -> push(~pop());
      case PLUS_UCONST -> push(pop() + in.uleb128());
      case SKIP -> jumpIf(true);
      case BRA -> jumpIf(pop() != 0);
      default -> {
        long right = pop();
        push(combine(opcode, pop(), right));
      }
    }
  }

  private long combine(int opcode, long left, long right) {
    if ((opcode == DIV || opcode == MOD) && right == 0) {
      throw in.malformed("an expression divides by zero");
    }
    boolean shiftsAllOut = Long.compareUnsigned(right, Long.SIZE) >= 0;
    return switch (opcode) {
      case AND -> left & right;
      case OR -> left | right;
      case XOR -> left ^ right;
      case PLUS -> left + right;
      case MINUS -> left - right;
      case MUL -> left * right;
      case DIV -> left / right;
      case MOD -> Long.remainderUnsigned(left, right);
      case SHL -> shiftsAllOut ? 0 : left << right;
      case SHR -> shiftsAllOut ? 0 : left >>> right;
      case SHRA -> left >> (shiftsAllOut ? Long.SIZE - 1 : right);
      case EQ -> left == right ? 1 : 0;
      case NE -> left != right ? 1 : 0;
      case GE -> left >= right ? 1 : 0;
      case GT -> left > right ? 1 : 0;
      case LE -> left <= right ? 1 : 0;
      case LT -> left < right ? 1 : 0;
      default -> throw in.malformed("unknown expression operation " + Text.hex(opcode));
    };
  }

  private void jumpIf(boolean condition) {
    short distance = (short) in.u16();
    if (condition) {
      in.seek(in.position() + distance);
    }
  }

  private long register(int number) {
    long value = machine.register(number);
    failed |= value == UNKNOWN;
    return value;
  }

  private long load(long address, int size) {
    long word = machine.load(address);
    failed |= word == UNKNOWN;
    return size >= Long.BYTES ? word : word & ((1L << (size * Byte.SIZE)) - 1);
  }

  private void sinkTop(int places) {
    int target = indexOf(places);
    long top = stack[depth - 1];
    System.arraycopy(stack, target, stack, target + 1, places);
    stack[target] = top;
  }

  private long pick(int fromTop) {
    return stack[indexOf(fromTop)];
  }

  private int indexOf(int fromTop) {
    if (fromTop >= depth) {
      throw in.malformed("an expression's stack is empty");
    }
    return depth - 1 - fromTop;
  }

  private long pop() {
    long top = pick(0);
    depth--;
    return top;
  }

  private void push(long value) {
    if (depth == MAX_DEPTH) {
      throw in.malformed("an expression's stack is too deep");
    }
    stack[depth++] = value;
  }
}
