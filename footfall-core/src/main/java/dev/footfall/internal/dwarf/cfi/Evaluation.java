package dev.footfall.internal.dwarf.cfi;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Op;
import java.util.OptionalLong;

/** One run of an {@link Expression}'s stack machine. */
final class Evaluation {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_STEPS = 1000;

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
      if (opcode >= Op.LIT0 && opcode < Op.REG0) {
        push(opcode - Op.LIT0);
      } else if (opcode >= Op.REG0 && opcode < Op.BREG0) {
        push(register(opcode - Op.REG0));
      } else if (opcode >= Op.BREG0 && opcode < Op.REGX) {
        push(register(opcode - Op.BREG0) + in.sleb128());
      } else {
        execute(opcode);
      }
    }
    return failed ? UNKNOWN : pop();
  }

  private void execute(int opcode) {
    switch (opcode) {
      case Op.NOP -> {}
      case Op.CONST1U -> push(in.u8());
      case Op.CONST1S -> push((byte) in.u8());
      case Op.CONST2U -> push(in.u16());
      case Op.CONST2S -> push((short) in.u16());
      case Op.CONST4U -> push(in.u32());
      case Op.CONST4S -> push(in.i32());
      case Op.CONST8U, Op.CONST8S -> push(in.u64());
      case Op.CONSTU -> push(in.uleb128());
      case Op.CONSTS -> push(in.sleb128());
      case Op.REGX -> push(register(CfaProgram.register(in)));
      case Op.BREGX -> push(register(CfaProgram.register(in)) + in.sleb128());
      case Op.DEREF -> push(load(pop(), Long.BYTES));
      case Op.DEREF_SIZE -> push(load(pop(), in.u8()));
      case Op.DUP -> push(pick(0));
      case Op.OVER -> push(pick(1));
      case Op.PICK -> push(pick(in.u8()));
      case Op.DROP -> pop();
      case Op.SWAP -> sinkTop(1);
      case Op.ROT -> sinkTop(2);
      case Op.ABS -> push(Math.abs(pop()));
      case Op.NEG -> push(-pop());
      case Op.NOT -> push(~pop());
      case Op.PLUS_UCONST -> push(pop() + in.uleb128());
      case Op.SKIP -> jumpIf(true);
      case Op.BRA -> jumpIf(pop() != 0);
      default -> {
        long right = pop();
        push(combine(opcode, pop(), right));
      }
    }
  }

  private long combine(int opcode, long left, long right) {
    if ((opcode == Op.DIV || opcode == Op.MOD) && right == 0) {
      throw in.malformed("an expression divides by zero");
    }
    boolean shiftsAllOut = Long.compareUnsigned(right, Long.SIZE) >= 0;
    return switch (opcode) {
      case Op.AND -> left & right;
      case Op.OR -> left | right;
      case Op.XOR -> left ^ right;
      case Op.PLUS -> left + right;
      case Op.MINUS -> left - right;
      case Op.MUL -> left * right;
      case Op.DIV -> left / right;
      case Op.MOD -> Long.remainderUnsigned(left, right);
      case Op.SHL -> shiftsAllOut ? 0 : left << right;
      case Op.SHR -> shiftsAllOut ? 0 : left >>> right;
      case Op.SHRA -> left >> (shiftsAllOut ? Long.SIZE - 1 : right);
      case Op.EQ -> left == right ? 1 : 0;
      case Op.NE -> left != right ? 1 : 0;
      case Op.GE -> left >= right ? 1 : 0;
      case Op.GT -> left > right ? 1 : 0;
      case Op.LE -> left <= right ? 1 : 0;
      case Op.LT -> left < right ? 1 : 0;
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
