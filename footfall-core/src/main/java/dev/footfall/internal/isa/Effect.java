package dev.footfall.internal.isa;

import org.jspecify.annotations.Nullable;

/** What an instruction does, as far as that matters to where an indirect jump goes. */
public sealed interface Effect {
  /** Gives a register or memory a value. */
  record Assign(Term place, Term value, Flags flags) implements Effect {}

  /** Leaves unknown values in the registers whose bits are set. */
  record Clobber(int registers, Flags flags) implements Effect {}

  /** Branches if the last comparison came out as {@code condition}. */
  record Branch(Condition condition) implements Effect {}

  record Jump(Term target) implements Effect {}

  /** The outcome of comparing unsigned numbers. */
  enum Condition {
    ABOVE,
    ABOVE_OR_EQUAL,
    BELOW,
    BELOW_OR_EQUAL,
    OTHER
  }

  /**
   * What becomes of the flags.
   *
   * @param compared the value that is compared with {@code limit}, if that is what sets them
   */
  record Flags(boolean changed, @Nullable Term compared, long limit) {
    static final Flags KEPT = new Flags(false, null, 0);
    static final Flags UNKNOWN = new Flags(true, null, 0);

    static Flags comparing(Term value, long limit) {
      return new Flags(true, value, limit);
    }
  }

  default Flags flags() {
    return Flags.KEPT;
  }
}
