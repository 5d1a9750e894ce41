package dev.footfall.internal.isa;

import dev.footfall.internal.isa.Effect.Condition;
import dev.footfall.internal.isa.Effect.Flags;

/** Describes the instruction that an {@link Aarch64Decoder} holds as an {@link Effect}. */
final class Aarch64Effects {
  private static final int FRAME_POINTER = 29;

  /** The stack pointer in addresses and with immediates; elsewhere zero. */
  private static final int SP_OR_ZERO = 31;

  private static final int SHIFTED_IMMEDIATE = 12;
  private static final int HALFWORD = 16;

  /** As on x86, a call is taken to change only the register of its result. */
  private static final Effect CALL = new Effect.Clobber(1, Flags.UNKNOWN);

  private static final Effect NONE = new Effect.Clobber(0, Flags.KEPT);

  private final Aarch64Decoder word;

  Aarch64Effects(Aarch64Decoder word) {
    this.word = word;
  }

  Effect describe(Flow flow) {
    return switch (flow) {
      case CONDITIONAL -> new Effect.Branch(condition());
      case INDIRECT_JUMP -> new Effect.Jump(source());
      case CALL, INDIRECT_CALL, FAR_CALL -> CALL;
      case PLAIN -> word.matches(0x0a000000, 0x08000000) ? loadOrStore() : computation();
      default -> NONE;
    };
  }

  private Condition condition() {
    return switch (word.isConditionalBranch() ? word.field(0, 4) : -1) {
      case 2 -> Condition.ABOVE_OR_EQUAL;
      case 3 -> Condition.BELOW;
      case 8 -> Condition.ABOVE;
      case 9 -> Condition.BELOW_OR_EQUAL;
      default -> Condition.OTHER;
    };
  }

  private Effect computation() {
    if (word.formsAddress()) {
      return assign(new Term.Constant(word.formedAddress()));
    }
    if (word.matches(0x1f800000, 0x11000000)) { // add, sub and cmp with an immediate
      return addImmediate();
    }
    if (word.matches(0x7fe0ffe0, 0x2a0003e0)) { // mov
      return assign(word.field(16, 5) == SP_OR_ZERO ? new Term.Constant(0) : second());
    }
    if (word.matches(0x7f800000, 0x52800000)) { // movz
      return assign(new Term.Constant((long) word.field(5, 16) << (word.field(21, 2) * HALFWORD)));
    }
    if (word.matches(0x7fe00000, 0x0b000000)) { // add with a shifted register
      int shift = word.field(10, 6);
      return assign(
          Term.sum(source(), shift == 0 ? second() : new Term.Scaled(second(), 1L << shift)));
    }
    if (word.matches(0x7fe00000, 0x0b200000)) { // add with an extended register
      return assign(Term.sum(source(), new Term.Scaled(extended(), 1L << word.field(10, 3))));
    }
    if (word.matches(0xffff8000, 0x12000000)
        || word.matches(0xffff0000, 0x92400000)) { // and with low bits
      return assign(new Term.Masked(source(), -1L >>> (Long.SIZE - 1 - word.field(10, 6))));
    }
    if (word.matches(0x7fe00c00, 0x1a800000)) { // csel
      return assign(new Term.Either(source(), second()));
    }
    return other();
  }

  private Effect addImmediate() {
    long value = (long) word.field(10, 12) << (word.field(22, 1) * SHIFTED_IMMEDIATE);
    boolean subtracts = word.field(30, 1) == 1;
    Term result = Term.sum(source(), new Term.Constant(subtracts ? -value : value));
    if (word.field(29, 1) == 0) {
      return assign(result);
    }
    Flags flags = subtracts ? Flags.comparing(source(), value) : Flags.UNKNOWN;
    return word.field(0, 5) == SP_OR_ZERO
        ? new Effect.Clobber(0, flags)
        : new Effect.Assign(destination(), result, flags);
  }

  private Effect other() {
    if (word.matches(0x7f200000, 0x1e200000)
        && word.field(10, 2) != 0) { // arithmetic, fccmp, fcsel
      return new Effect.Clobber(0, word.field(10, 2) == 1 ? Flags.UNKNOWN : Flags.KEPT);
    }
    if (word.matches(0x3fe00000, 0x3a400000)
        || word.matches(0xff203c00, 0x1e202000)) { // ccmp, fcmp
      return new Effect.Clobber(0, Flags.UNKNOWN);
    }
    if (word.matches(0x0e000000, 0x0e000000) && !movesToGeneralRegister()) {
      return NONE;
    }
    boolean setsFlags =
        word.matches(0x3f000000, 0x2b000000) // adds, subs
            || word.matches(0x7f000000, 0x6a000000) // ands
            || word.matches(0x7f800000, 0x72000000);
    int target = word.field(0, 5);
    return new Effect.Clobber(
        target == SP_OR_ZERO ? 0 : 1 << target, setsFlags ? Flags.UNKNOWN : Flags.KEPT);
  }

  private boolean movesToGeneralRegister() {
    int conversion = word.field(16, 3);
    boolean fromGeneral = conversion == 2 || conversion == 3 || conversion == 7;
    return (word.matches(0x5f20fc00, 0x1e200000) && !fromGeneral)
        || word.matches(0xbfe0ec00, 0x0e002c00); // or smov, umov
  }

  private Effect loadOrStore() {
    if (word.field(26, 1) == 1) { // of vector registers
      return NONE;
    }
    int size = 1 << word.field(30, 2);
    if (word.matches(0x3b000000, 0x39000000)) { // with an unsigned offset
      return transfer(new Term.Constant((long) word.field(10, 12) * size), size);
    }
    if (word.matches(0x3b200c00, 0x38000000)) { // with an unscaled offset
      return transfer(new Term.Constant(word.signed(12, 9)), size);
    }
    if (word.matches(0x3b200c00, 0x38200800)) { // with an index
      return transfer(new Term.Scaled(extended(), word.field(12, 1) == 1 ? size : 1), size);
    }
    boolean isPair = word.matches(0x38000000, 0x28000000);
    boolean loads = isPair ? word.field(22, 1) == 1 : word.field(22, 2) != 0;
    int targets = 1 << word.field(0, 5) | (isPair ? 1 << word.field(10, 5) : 0);
    return new Effect.Clobber(loads ? targets : 0, Flags.KEPT);
  }

  private Effect transfer(Term offset, int size) {
    int base = word.field(5, 5);
    boolean local =
        offset instanceof Term.Constant && (base == SP_OR_ZERO || base == FRAME_POINTER);
    Term memory = new Term.Memory(Term.sum(source(), offset), size, local);
    return switch (word.field(22, 2)) {
      case 0 ->
          new Effect.Assign(
              memory,
              word.field(0, 5) == SP_OR_ZERO ? new Term.Constant(0) : destination(),
              Flags.KEPT);
      case 1 -> assign(memory);
      default -> size == Long.BYTES ? NONE : assign(new Term.SignExtended(memory, size)); // prfm
    };
  }

  private Term extended() {
    int size = 1 << word.field(13, 2);
    return word.field(15, 1) == 1
        ? new Term.SignExtended(second(), size)
        : Term.low(second(), size);
  }

  private Effect assign(Term value) {
    return new Effect.Assign(destination(), value, Flags.KEPT);
  }

  private Term destination() {
    return new Term.Register(word.field(0, 5));
  }

  private Term source() {
    return new Term.Register(word.field(5, 5));
  }

  private Term second() {
    return new Term.Register(word.field(16, 5));
  }
}
