package dev.footfall.internal.runtime.hotspot;

/**
 * How a method was compiled. Offsets count from its first instruction.
 *
 * @param id the JVM's number for it, as {@code -XX:+PrintCompilation} shows
 * @param tier 1 to 3 for C1, 4 for C2, and 0 for the wrapper of a native method
 * @param osrBci the loop at which it replaces an interpreted frame, or {@link InlineScope#ENTRY}
 * @param savedPcOffset where a deoptimized frame keeps the return address that was replaced, in
 *     bytes from its stack pointer
 */
public record Compilation(
    int id,
    int tier,
    State state,
    JavaMethod method,
    int osrBci,
    Landmarks landmarks,
    int savedPcOffset) {
  /** The offset of something that a method does not have. */
  public static final int NONE = -1;

  /** Whether new calls come here. */
  public enum State {
    IN_USE,
    /** Replaced or invalidated. Calls that are under way still run in it. */
    NOT_ENTRANT
  }

  /**
   * The places that are reached from outside the method, or {@link #NONE}.
   *
   * @param entry where a virtual call comes in and has its receiver checked
   * @param verifiedEntry where other calls come in
   * @param osrEntry where the interpreter comes in at a loop
   * @param frameComplete the end of the prologue
   * @param stubs the end of the body; call stubs and the handlers follow
   */
  public record Landmarks(
      int entry,
      int verifiedEntry,
      int osrEntry,
      int frameComplete,
      int stubs,
      int exceptionHandler,
      int deoptHandler,
      int methodHandleDeoptHandler) {}

  public boolean isOsr() {
    return osrBci != InlineScope.ENTRY;
  }
}
