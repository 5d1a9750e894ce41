package dev.footfall.internal.runtime.dart;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.isa.Isa;

/** Matches the two fixed instruction sequences that carry a number. Each gives -1 for no match. */
final class StubShapes {
  private static final int TEST_AL = 0xa8;
  private static final int MOV_R8D = 0xb841;
  private static final int MOV_R8D_SIZE = 6;
  private static final int JMP_NEAR = 0xe9;
  private static final int JMP_SHORT = 0xeb;

  // ARM64 words, in either operand size.
  private static final int IMMEDIATE_OPERATION = 0x7f800000;
  private static final int MOVZ = 0x52800000;
  private static final int MOVK = 0x72800000;
  private static final int ORR = 0x32000000;
  private static final int ANDS = 0x72000000;
  private static final int REGISTERS = 0x3ff;
  private static final int X0_INTO_NOTHING = 0x01f;
  private static final int FROM_ZERO = 0x3e0;
  private static final int BRANCH_OPERATION = 0xfc000000;
  private static final int B = 0x14000000;

  private StubShapes() {}

  /** The immediate of {@code test al, imm} or {@code tst x0, #imm}. */
  static long marker(Isa isa, Bytes code, long at) {
    if (isa != Isa.AARCH64) {
      return code.contains(at, 2) && code.u8(at) == TEST_AL ? code.u8(at + 1) : -1;
    }
    int word = code.contains(at, Integer.BYTES) ? code.i32(at) : 0;
    return (word & (IMMEDIATE_OPERATION | REGISTERS)) == (ANDS | X0_INTO_NOTHING)
        ? bitMask(word)
        : -1;
  }

  /** The object header that a class's stub loads before it jumps to the stub that allocates. */
  static long tags(Isa isa, Bytes code) {
    return isa == Isa.AARCH64 ? armTags(code) : x86Tags(code);
  }

  private static long x86Tags(Bytes code) {
    if (!code.contains(MOV_R8D_SIZE, 2) || code.u16(0) != MOV_R8D) {
      return -1;
    }
    int next = code.u8(MOV_R8D_SIZE);
    return next == JMP_NEAR || next == JMP_SHORT ? code.u32(2) : -1;
  }

  private static long armTags(Bytes code) {
    long tags = -1;
    for (long at = 0; code.contains(at, Integer.BYTES); at += Integer.BYTES) {
      int word = code.i32(at);
      int shift = field(word, 21, 2) * Short.SIZE;
      long half = (long) field(word, 5, Short.SIZE) << shift;
      if (at == 0 && (word & IMMEDIATE_OPERATION) == MOVZ) {
        tags = half;
      } else if (at == 0 && (word & (IMMEDIATE_OPERATION | FROM_ZERO)) == (ORR | FROM_ZERO)) {
        tags = bitMask(word);
      } else if (at > 0 && (word & IMMEDIATE_OPERATION) == MOVK) {
        tags = (tags & ~(0xffffL << shift)) | half;
      } else {
        return (word & BRANCH_OPERATION) == B ? tags : -1;
      }
    }
    return -1;
  }

  /** A logical instruction's immediate: a run of ones, rotated within an element that repeats. */
  private static long bitMask(int word) {
    int lengthCode = field(word, 10, 6);
    int size = Integer.highestOneBit(field(word, 22, 1) << 6 | (~lengthCode & 0x3f));
    if (size < 2) {
      return -1;
    }
    long element = -1L >>> (Long.SIZE - 1 - (lengthCode & (size - 1)));
    for (int filled = size; filled < Long.SIZE; filled *= 2) {
      element |= element << filled;
    }
    long mask = Long.rotateRight(element, field(word, 16, 6));
    return word < 0 ? mask : Integer.toUnsignedLong((int) mask);
  }

  private static int field(int word, int lowest, int width) {
    return word >>> lowest & ((1 << width) - 1);
  }
}
