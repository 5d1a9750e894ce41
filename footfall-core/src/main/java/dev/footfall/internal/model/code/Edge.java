package dev.footfall.internal.model.code;

/** A way from the end of a block to the block at {@code target}. */
public record Edge(long target, Kind kind) {
  /** Why control goes this way. */
  public enum Kind {
    FALL_THROUGH,
    JUMP,
    /** A conditional branch is taken. */
    TAKEN,
    /** One target of an indirect jump. */
    CASE,
    /** An exception reaches a landing pad, or a transaction aborts. */
    EXCEPTION,
    /** A call to a label inside the function. */
    LOCAL_CALL
  }
}
