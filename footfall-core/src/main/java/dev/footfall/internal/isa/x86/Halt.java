package dev.footfall.internal.isa.x86;

/** Abandons the instruction that is being interpreted. */
final class Halt extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final BurstEnd ending;

  Halt(BurstEnd ending) {
    super(null, null, false, false);
    this.ending = ending;
  }

  /** The action of an instruction that cannot be passed. */
  static Action always(BurstEnd ending) {
    return _ -> {
      throw new Halt(ending);
    };
  }

  BurstEnd ending() {
    return ending;
  }
}
