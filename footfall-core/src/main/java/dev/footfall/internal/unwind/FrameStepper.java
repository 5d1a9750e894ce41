package dev.footfall.internal.unwind;

/**
 * Steps over the frames of a runtime that has a layout of its own. It is asked first about every
 * frame whose code is not in a file. Each {@link Unwinder} has its own, so it need not be
 * thread-safe.
 */
public interface FrameStepper {
  /** Declines every frame. */
  FrameStepper NONE = _ -> Step.DECLINED;

  /**
   * Turns a frame into its caller's with {@link StackFrame#returnTo}. Before that, it may say what
   * the frame is with {@link StackFrame#showAs} or {@link StackFrame#hide}.
   */
  Step step(StackFrame frame);
}
