package dev.footfall.internal.unwind;

import static dev.footfall.internal.unwind.Unwinder.End.FAILED;
import static dev.footfall.internal.unwind.Unwinder.End.TRUNCATED;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.perfdata.StoredChain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unwinder's own causes. The constants are worded for stacks that were unwound while they were
 * recorded; the methods add the cures that exist only for stored copies.
 */
public final class CutCauses {
  static final Cut TOO_MANY_FRAMES =
      new Cut(0, TRUNCATED, "a sample has room for " + StoredChain.MOST_FRAMES + " frames");

  public static final Cut FULL_COPY =
      new Cut(
          1,
          TRUNCATED,
          "the stack is deeper than the 64 KB that the kernel copies, and nothing proved its older"
              + " frames unchanged");
  public static final Cut SMALL_COPY =
      new Cut(
          2,
          TRUNCATED,
          "the rings left room for only a part of each stack; sample less often, or raise -m and"
              + " `ulimit -l`");
  public static final Cut ABSENT_PAGE =
      new Cut(
          3, TRUNCATED, "the kernel stopped copying at a page of the stack that was not in memory");
  static final Cut SIGNAL_STACK =
      new Cut(
          4,
          TRUNCATED,
          "a signal handler ran on a stack of its own, and a sample has a copy of that one alone");
  static final Cut LONG_CHAIN =
      new Cut(
          5,
          TRUNCATED,
          "the kernel follows only so many frames; raise kernel.perf_event_max_stack");
  static final Cut THIRTY_TWO_BITS =
      new Cut(6, FAILED, "32-bit code is followed by frame pointers alone, and this has none");
  static final Cut ENTERING_HANDLER =
      new Cut(
          7,
          FAILED,
          "an exception was about to reach its handler, and the callers' registers were overwritten");
  static final Cut NO_KNOWN_CODE =
      new Cut(8, FAILED, "the frame below it returns to no known code");
  static final Cut BARE_GENERATED_CODE =
      new Cut(
          9,
          FAILED,
          "generated code below it keeps no frame pointer; if its JIT dump has unwind records, record with --call-graph dwarf");
  public static final Cut FILE_NOT_FOUND =
      new Cut(
          10,
          FAILED,
          "the file of the code below it could not be read while recording, and no frame pointer"
              + " leads on");
  static final Cut BARE_FILE =
      new Cut(
          11,
          FAILED,
          "the code below it has no call-frame information and no frame pointer; build it with"
              + " -fasynchronous-unwind-tables");

  public static final List<Cut> ALL =
      List.of(
          TOO_MANY_FRAMES,
          FULL_COPY,
          SMALL_COPY,
          ABSENT_PAGE,
          SIGNAL_STACK,
          LONG_CHAIN,
          THIRTY_TWO_BITS,
          ENTERING_HANDLER,
          NO_KNOWN_CODE,
          BARE_GENERATED_CODE,
          FILE_NOT_FOUND,
          BARE_FILE);

  static final Cut COPY_OF_32_BITS =
      THIRTY_TWO_BITS.worded(
          "copied stacks of 32-bit code cannot be unwound; keep frame pointers and record with"
              + " --call-graph fp");

  private static final int LARGEST_COPY = 65528;

  private CutCauses() {}

  /** A runtime's frames break the kernel's chain of frame pointers, or lose their names in it. */
  static Cut ofFullCopy(int size, boolean hasGeneratedCode) {
    if (size < LARGEST_COPY) {
      return SMALL_COPY.worded(
          "the sample's copy of the stack ends there; record with --call-graph dwarf,"
              + LARGEST_COPY);
    }
    return FULL_COPY.worded(
        hasGeneratedCode
            ? "the stack is deeper than the 64 KB that a sample can hold"
            : "the stack is deeper than the 64 KB that a sample can hold; for code that keeps frame"
                + " pointers, record with --call-graph fp, which stops at kernel.perf_event_max_stack"
                + " frames");
  }

  /**
   * Why a caller was not found.
   *
   * @param guessedIn the last code in which a frame pointer had to be assumed
   * @param switcher a runtime of this stack that is known to switch stacks
   */
  static Cut ofFailure(
      @Nullable CodeObject guessedIn, boolean hasGeneratedCode, @Nullable String switcher) {
    String ifStacksSwitch =
        ("if it switches stacks, " + (switcher == null ? "" : "as " + switcher + " does, "))
            + "record with --call-graph fp";
    if (guessedIn == null) {
      return hasGeneratedCode
          ? NO_KNOWN_CODE
          : NO_KNOWN_CODE.worded(NO_KNOWN_CODE.why() + "; " + ifStacksSwitch);
    }
    if (!(guessedIn instanceof MappedFile file)) {
      return BARE_GENERATED_CODE.worded(
          "generated code below it has neither call-frame information nor a frame pointer");
    }
    return file.binary() == null
        ? FILE_NOT_FOUND.worded(
            "the file of the code below it was not found (see --symfs), and no frame pointer leads on")
        : BARE_FILE.worded(
            "the code below it has no call-frame information, and no frame pointer into this stack; "
                + (ifStacksSwitch + ", or else build it with -fasynchronous-unwind-tables"));
  }
}
