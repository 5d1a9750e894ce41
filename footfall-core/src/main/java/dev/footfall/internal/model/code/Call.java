package dev.footfall.internal.model.code;

/**
 * An instruction that enters a function.
 *
 * @param site its address
 * @param target what {@code kind} says
 * @param tail whether it is a jump, conditional or not, so that the callee returns to our caller
 */
public record Call(long site, long target, Kind kind, boolean tail) {
  /** How the callee is found. */
  public enum Kind {
    /** The target is the callee. */
    DIRECT,
    /** The target is a fixed place that points to the callee, such as a GOT slot. */
    THROUGH_SLOT,
    /** The callee is computed, and the target is 0. */
    INDIRECT
  }
}
