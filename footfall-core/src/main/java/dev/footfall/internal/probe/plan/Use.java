package dev.footfall.internal.probe.plan;

/** What it means when a site fires. */
public enum Use {
  HIT,
  /** A hit, in code of which the compiler may have made further copies without marking them. */
  SOME_COPIES,
  /** A hit, or the turn of a loop that cannot be told from one. */
  HIT_OR_TURN,
  /** A branch back to a function's entry, whose next hit is therefore no call. */
  TURN,
  /** A tail call. The call ends at one of the probe's {@link #CALLEE_RETURN}s. */
  FOLLOWED_JUMP,
  /**
   * A tail call to code that is not probed. The call ends at a {@link #RESUMPTION} if its caller
   * has one, and is otherwise last seen here.
   */
  JUMP,
  /** The return of a function that a probed one may have jumped to. */
  CALLEE_RETURN,
  /** The instruction after a call of a probed function. */
  RESUMPTION;

  /** Whether each firing counts once, whatever came before it. */
  public boolean isHit() {
    return this == HIT || this == SOME_COPIES || this == HIT_OR_TURN;
  }

  /** Whether a firing only says how to take a later one, and so needs no arguments. */
  boolean isMarker() {
    return this == TURN || this == FOLLOWED_JUMP;
  }
}
