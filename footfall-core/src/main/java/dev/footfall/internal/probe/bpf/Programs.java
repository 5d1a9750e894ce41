package dev.footfall.internal.probe.bpf;

import static dev.footfall.internal.probe.bpf.Assembler.FRAME;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.ADD;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.MOVE;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.SHIFT_LEFT;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.SHIFT_RIGHT;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.SUBTRACT;
import static dev.footfall.internal.probe.bpf.Assembler.Operation.XOR;
import static dev.footfall.internal.probe.bpf.Assembler.RESULT;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.probe.bpf.Assembler.Helper;

/**
 * The programs that run at a hit. They add to an array of totals, of which each CPU has its own.
 */
final class Programs {
  // Places in the totals. The shortest time has its bits flipped, so that it too grows from 0.
  static final int HITS = 0;
  static final int SUM = 1;
  static final int FLIPPED_SHORTEST = 2;
  static final int LONGEST = 3;
  static final int FIRST_BUCKET = 4;

  /** A call is known by its thread and its frame. */
  static final int CALL_SIZE = 2 * Long.BYTES;

  // Places in a program's own frame.
  private static final int CALL = -CALL_SIZE;
  private static final int WORD = CALL - Long.BYTES;

  /** In x86-64's {@code pt_regs}, to which register 1 points at the start. */
  private static final int STACK_POINTER = 152;

  // Registers that last through calls.
  private static final int TIME = 6;
  private static final int VALUE = 7;
  private static final int SHIFT = 8;

  private Programs() {}

  static byte[] count(Descriptor totals) {
    Assembler code = new Assembler();
    addOne(code.constant(MOVE, 1, HITS), totals);
    return code.finish();
  }

  /** For a place where the return address is on top of the stack. It reads the clock last. */
  static byte[] enter(Descriptor totals, Descriptor starts) {
    Assembler code = new Assembler();
    identifyCall(code, Long.BYTES);
    addOne(code.constant(MOVE, 1, HITS), totals);
    code.call(Helper.NANOSECONDS).store(FRAME, WORD, RESULT);
    code.addressInFrame(3, WORD).constant(MOVE, 4, 0).call(Helper.UPDATE, starts, CALL);
    return code.finish();
  }

  /** For the kernel's return probe. */
  static byte[] leave(Descriptor totals, Descriptor starts) {
    Assembler code = new Assembler();
    identifyCall(code, 0);
    code.call(Helper.NANOSECONDS).register(MOVE, TIME, RESULT);
    code.call(Helper.LOOK_UP, starts, CALL).endIfZero(RESULT);
    code.load(1, RESULT, 0).register(SUBTRACT, TIME, 1).call(Helper.DELETE, starts, CALL);
    find(code.constant(MOVE, 1, SUM), totals).addAtomically(RESULT, TIME);
    raise(code.register(MOVE, VALUE, TIME), totals, LONGEST);
    raise(code.constant(XOR, VALUE, -1), totals, FLIPPED_SHORTEST);
    findBucket(code);
    addOne(code, totals);
    return code.finish();
  }

  private static void identifyCall(Assembler code, int frameAboveStackPointer) {
    code.load(1, 1, STACK_POINTER).constant(ADD, 1, frameAboveStackPointer).store(FRAME, CALL, 1);
    code.call(Helper.THREAD).store(FRAME, CALL + Long.BYTES, RESULT);
  }

  /** Leaves the place of the time's bucket in register 1. Buckets are as {@link Histogram}'s. */
  private static void findBucket(Assembler code) {
    code.register(MOVE, VALUE, TIME).constant(SHIFT_RIGHT, VALUE, Histogram.PRECISION + 1);
    code.constant(MOVE, SHIFT, 0);
    for (int step = Integer.SIZE; step > 0; step /= 2) {
      code.register(MOVE, 1, VALUE).constant(SHIFT_RIGHT, 1, step).skipIfZero(1, 2);
      code.register(MOVE, VALUE, 1).constant(ADD, SHIFT, step);
    }
    code.register(ADD, SHIFT, VALUE).register(MOVE, 1, TIME).register(SHIFT_RIGHT, 1, SHIFT);
    code.constant(SHIFT_LEFT, SHIFT, Histogram.PRECISION).register(ADD, 1, SHIFT);
    code.constant(ADD, 1, FIRST_BUCKET);
  }

  private static void raise(Assembler code, Descriptor totals, int place) {
    find(code.constant(MOVE, 1, place), totals);
    code.load(1, RESULT, 0).skipIfAtLeast(1, VALUE, 1).store(RESULT, 0, VALUE);
  }

  private static void addOne(Assembler code, Descriptor totals) {
    find(code, totals).constant(MOVE, 1, 1).addAtomically(RESULT, 1);
  }

  /** Looks up the total whose place is in register 1. */
  private static Assembler find(Assembler code, Descriptor totals) {
    return code.store(FRAME, WORD, 1).call(Helper.LOOK_UP, totals, WORD).endIfZero(RESULT);
  }
}
