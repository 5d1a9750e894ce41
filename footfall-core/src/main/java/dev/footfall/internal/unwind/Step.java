package dev.footfall.internal.unwind;

/** What came of trying to leave a frame. */
public enum Step {
  /** The frame is now its caller's. */
  RETURNED,
  /** There is no caller: the stack is whole. */
  OUTERMOST,
  /** There is a caller, but it was not found. */
  STUCK,
  /** The stepper leaves it to others to find the caller, and has changed no register. */
  DECLINED
}
