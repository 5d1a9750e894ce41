package dev.footfall.internal.unwind;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import org.jspecify.annotations.Nullable;

/** Words why a walk ended early. A cause names a cure only where that cure works. */
final class CutCauses {
  static final String THIRTY_TWO_BITS =
      "copied stacks of 32-bit code cannot be unwound; keep frame pointers and record with"
          + " --call-graph fp";
  static final String SIGNAL_STACK =
      "a signal handler ran on a stack of its own, and a sample has a copy of that one alone";
  static final String ABSENT_PAGE =
      "the kernel stopped copying at a page of the stack that was not in memory";

  static final String ENTERING_HANDLER =
      "an exception was about to reach its handler, and the callers' registers were overwritten";

  private static final int LARGEST_COPY = 65528;

  private CutCauses() {}

  /** A runtime's frames break the kernel's chain of frame pointers, or lose their names in it. */
  static String ofFullCopy(int size, boolean hasGeneratedCode) {
    if (size < LARGEST_COPY) {
      return "the sample's copy of the stack ends there; record with --call-graph dwarf,"
          + LARGEST_COPY;
    }
    return hasGeneratedCode
        ? "the stack is deeper than the 64 KB that a sample can hold"
        : "the stack is deeper than the 64 KB that a sample can hold; for code that keeps frame"
            + " pointers, record with --call-graph fp, which stops at kernel.perf_event_max_stack"
            + " frames";
  }

  /**
   * Why a caller was not found.
   *
   * @param guessedIn the last code in which a frame pointer had to be assumed
   * @param switcher a runtime of this stack that is known to switch stacks
   */
  static String ofFailure(
      @Nullable CodeObject guessedIn, boolean hasGeneratedCode, @Nullable String switcher) {
    String ifStacksSwitch =
        ("if it switches stacks, " + (switcher == null ? "" : "as " + switcher + " does, "))
            + "record with --call-graph fp";
    if (guessedIn == null) {
      return "the frame below it returns to no known code"
          + (hasGeneratedCode ? "" : "; " + ifStacksSwitch);
    }
    if (!(guessedIn instanceof MappedFile file)) {
      return "generated code below it has neither call-frame information nor a frame pointer";
    }
    return file.binary() == null
        ? "the file of the code below it was not found (see --symfs), and no frame pointer leads on"
        : "the code below it has no call-frame information, and no frame pointer into this stack; "
            + (ifStacksSwitch + ", or else build it with -fasynchronous-unwind-tables");
  }
}
