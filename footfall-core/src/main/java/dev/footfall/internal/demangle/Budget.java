package dev.footfall.internal.demangle;

/** The limits on one pass over one name. */
final class Budget {
  /**
   * Fits a 512 KB thread stack with room for the caller, even in the largest frames, which are
   * those of the JIT's profiling tier. The names in LLVM, clang, V8 and rustc need fewer than 128.
   */
  private static final int MAX_DEPTH = 192;

  private static final int MAX_STEPS = 1 << 21;
  private static final int MAX_OUTPUT = 1 << 20;

  private int depth;
  private int steps;

  /** Charges one level of recursion, which {@link #leave} gives back. */
  void enter() {
    Undecodable.unless(++depth <= MAX_DEPTH);
    spend(1);
  }

  void leave() {
    depth--;
  }

  void spend(int work) {
    Undecodable.unless(work <= MAX_STEPS - steps);
    steps += work;
  }

  static void checkOutput(StringBuilder output) {
    Undecodable.unless(output.length() <= MAX_OUTPUT);
  }
}
