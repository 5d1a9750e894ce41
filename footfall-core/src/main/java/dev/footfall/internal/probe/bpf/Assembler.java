package dev.footfall.internal.probe.bpf;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.linux.Descriptor;
import java.util.ArrayList;
import java.util.List;

/** Writes BPF instructions on 64-bit values. Registers are given by their numbers. */
final class Assembler {
  /** A helper's result. Its arguments are in 1 to 5, and it keeps 6 to 9. */
  static final int RESULT = 0;

  static final int FRAME = 10;

  /** The arithmetic operations and comparisons in use, by their opcodes with a constant. */
  enum Operation {
    ADD(0x07),
    SUBTRACT(0x17),
    SHIFT_LEFT(0x67),
    SHIFT_RIGHT(0x77),
    XOR(0xa7),
    MOVE(0xb7),
    IF_EQUAL(0x15),
    IF_AT_LEAST(0x35);

    private final int opcode;

    Operation(int opcode) {
      this.opcode = opcode;
    }
  }

  /** The kernel's functions in use. */
  enum Helper {
    LOOK_UP(1),
    UPDATE(2),
    DELETE(3),
    NANOSECONDS(5),
    THREAD(14);

    private final int number;

    Helper(int number) {
      this.number = number;
    }
  }

  private static final int SIZE = 8;
  private static final int FROM_REGISTER = 0x08;
  private static final int MAP_BY_DESCRIPTOR = 1;

  private final ByteSink code = new ByteSink();
  private final List<Integer> jumpsToEnd = new ArrayList<>();

  Assembler constant(Operation operation, int target, int value) {
    return emit(operation.opcode, target, 0, 0, value);
  }

  Assembler register(Operation operation, int target, int source) {
    return emit(operation.opcode | FROM_REGISTER, target, source, 0, 0);
  }

  Assembler load(int target, int base, int offset) {
    return emit(0x79, target, base, offset, 0);
  }

  Assembler store(int base, int offset, int source) {
    return emit(0x7b, base, source, offset, 0);
  }

  Assembler addAtomically(int base, int source) {
    return emit(0xdb, base, source, 0, 0);
  }

  Assembler skipIfZero(int register, int instructions) {
    return emit(Operation.IF_EQUAL.opcode, register, 0, instructions, 0);
  }

  Assembler skipIfAtLeast(int left, int right, int instructions) {
    return emit(Operation.IF_AT_LEAST.opcode | FROM_REGISTER, left, right, instructions, 0);
  }

  Assembler endIfZero(int register) {
    jumpsToEnd.add(code.size());
    return skipIfZero(register, 0);
  }

  Assembler addressInFrame(int target, int offset) {
    return register(Operation.MOVE, target, FRAME).constant(Operation.ADD, target, offset);
  }

  Assembler call(Helper helper) {
    return emit(0x85, 0, 0, 0, helper.number);
  }

  /** Calls a helper with a map, and a key that lies in the frame. */
  Assembler call(Helper helper, Descriptor map, int key) {
    emit(0x18, 1, MAP_BY_DESCRIPTOR, 0, map.number()).emit(0, 0, 0, 0, 0);
    return addressInFrame(2, key).call(helper);
  }

  /** Ends the program with 0, on which the kernel neither counts nor samples the hit. */
  byte[] finish() {
    jumpsToEnd.forEach(at -> code.patch(at + 2, (code.size() - at) / SIZE - 1L, Short.BYTES));
    return constant(Operation.MOVE, RESULT, 0).emit(0x95, 0, 0, 0, 0).code.toArray();
  }

  private Assembler emit(int opcode, int target, int source, int offset, int value) {
    code.u8(opcode).u8(source << 4 | target).u16(offset).u32(value);
    return this;
  }
}
