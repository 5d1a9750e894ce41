package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.ConditionCode;
import com.github.icedland.iced.x86.RflagsBits;

/** The bits of RFLAGS, and how results set them. */
final class Flags {
  static final int CARRY = 1;
  static final int PARITY = 1 << 2;
  static final int ADJUST = 1 << 4;
  static final int ZERO = 1 << 6;
  static final int SIGN = 1 << 7;
  static final int DIRECTION = 1 << 10;
  static final int OVERFLOW = 1 << 11;
  static final int STATUS = CARRY | PARITY | ADJUST | ZERO | SIGN | OVERFLOW;

  private Flags() {}

  static int when(boolean condition, int flags) {
    return condition ? flags : 0;
  }

  /** Zero, sign and parity. */
  static int ofResult(long result, int size) {
    return when((result & Bits.mask(size)) == 0, ZERO)
        | when(Bits.isNegative(result, size), SIGN)
        | when((Long.bitCount(result & 0xff) & 1) == 0, PARITY);
  }

  static int ofSum(long a, long b, long sum, int size) {
    return ofResult(sum, size)
        | (int) ((a ^ b ^ sum) & ADJUST)
        | when(Bits.isNegative((a & b) | ((a | b) & ~sum), size), CARRY)
        | when(Bits.isNegative((a ^ sum) & (b ^ sum), size), OVERFLOW);
  }

  static int ofDifference(long a, long b, long difference, int size) {
    return ofResult(difference, size)
        | (int) ((a ^ b ^ difference) & ADJUST)
        | when(Bits.isNegative((~a & b) | ((~a | b) & difference), size), CARRY)
        | when(Bits.isNegative((a ^ b) & (a ^ difference), size), OVERFLOW);
  }

  /** Whether a {@link ConditionCode} holds. They come in pairs, of which the second negates. */
  static boolean holds(int condition, Cpu cpu) {
    boolean negated = (condition & 1) == 0;
    return negated
        != switch (negated ? condition - 1 : condition) {
          case ConditionCode.O -> cpu.flag(OVERFLOW);
          case ConditionCode.B -> cpu.flag(CARRY);
          case ConditionCode.E -> cpu.flag(ZERO);
          case ConditionCode.BE -> cpu.flag(CARRY | ZERO);
          case ConditionCode.S -> cpu.flag(SIGN);
          case ConditionCode.P -> cpu.flag(PARITY);
          case ConditionCode.L -> cpu.flag(SIGN) != cpu.flag(OVERFLOW);
          default -> cpu.flag(ZERO) || cpu.flag(SIGN) != cpu.flag(OVERFLOW);
        };
  }

  /** Converts the decoder's {@link RflagsBits}. */
  static int fromDecoder(int bits) {
    return when((bits & RflagsBits.CF) != 0, CARRY)
        | when((bits & RflagsBits.PF) != 0, PARITY)
        | when((bits & RflagsBits.AF) != 0, ADJUST)
        | when((bits & RflagsBits.ZF) != 0, ZERO)
        | when((bits & RflagsBits.SF) != 0, SIGN)
        | when((bits & RflagsBits.DF) != 0, DIRECTION)
        | when((bits & RflagsBits.OF) != 0, OVERFLOW);
  }
}
