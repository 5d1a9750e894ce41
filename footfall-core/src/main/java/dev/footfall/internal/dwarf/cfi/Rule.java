package dev.footfall.internal.dwarf.cfi;

/**
 * Where a caller's register, or the canonical frame address (CFA), comes from. A register that has
 * no rule keeps its value.
 */
public sealed interface Rule {
  /** It is lost. For the return address, this marks the outermost frame. */
  record Undefined() implements Rule {}

  /** It is saved at this distance from the CFA. */
  record SavedAt(long offset) implements Rule {}

  /** It is the CFA plus an offset. */
  record CfaPlus(long offset) implements Rule {}

  /** It is one of the callee's registers plus an offset. */
  record RegisterPlus(int register, long offset) implements Rule {}

  /** It is saved at the address that an expression gives. */
  record SavedAtExpression(Expression expression) implements Rule {}

  /** It is what an expression gives. */
  record Computed(Expression expression) implements Rule {}
}
