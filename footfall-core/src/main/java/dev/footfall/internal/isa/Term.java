package dev.footfall.internal.isa;

/**
 * A value in terms of registers and memory, the same for every instruction set. It is only exact
 * enough to follow a jump table: a register's upper 32 bits are not told from its lower.
 */
public sealed interface Term {
  Term UNKNOWN = new Unknown();

  /** A value that is not modelled. */
  record Unknown() implements Term {}

  record Constant(long value) implements Term {}

  /** A general register, numbered from 0 to 31. */
  record Register(int number) implements Term {}

  record Sum(Term left, Term right) implements Term {}

  /** An index times a factor. */
  record Scaled(Term index, long factor) implements Term {}

  record Masked(Term value, long mask) implements Term {}

  /** The low {@code size} bytes of a value, as a signed number. */
  record SignExtended(Term value, int size) implements Term {}

  /** One of two values, as after a conditional move. */
  record Either(Term first, Term second) implements Term {}

  /**
   * The unsigned value of {@code size} bytes of memory.
   *
   * @param local whether the address is a fixed place in the stack frame
   */
  record Memory(Term address, int size, boolean local) implements Term {}

  static Term sum(Term left, Term right) {
    if (left instanceof Constant(long a) && right instanceof Constant(long b)) {
      return new Constant(a + b);
    }
    if (right instanceof Constant(long value) && value == 0) {
      return left;
    }
    if (right instanceof Scaled(Register(int index), long factor)
        && left instanceof Register(int base)
        && index == base) {
      return new Scaled(left, factor + 1);
    }
    return new Sum(left, right);
  }

  /** The low {@code size} bytes of a value. */
  static Term low(Term value, int size) {
    return size >= Integer.BYTES ? value : new Masked(value, (1L << (size * Byte.SIZE)) - 1);
  }
}
