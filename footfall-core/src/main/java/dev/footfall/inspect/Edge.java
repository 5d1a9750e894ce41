package dev.footfall.inspect;

/**
 * A way from the end of one block to the start of another in the same function.
 *
 * @param from the address of the block that it leaves
 * @param to the address of the block that it enters
 * @param kind why control goes this way
 */
public record Edge(long from, long to, Kind kind) {
  /** Why control goes along an edge. More may be added. */
  public enum Kind {
    /** No branch is taken. */
    FALL_THROUGH,
    /** An unconditional jump. */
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
