package dev.footfall.internal.runtime.v8;

import java.util.concurrent.TimeUnit;

/**
 * Decides when a piece of bytecode or machine code must be looked at again. Only a full collection
 * moves or frees those, but nothing tells of one.
 */
final class Checks {
  /** For so long, the same closure with the same code is taken to be the same function. */
  private static final long TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private long round = -1;
  private long time;
  private long closure;

  boolean isDue(FrameSlots frame) {
    return frame.round != round && (frame.closure() != closure || frame.time - time > TRUST_NANOS);
  }

  /** Whether a frame may have run it, now that it is gone, as all is when a process ends. */
  boolean holdUnseen(FrameSlots frame) {
    return frame.closure() == closure || frame.time - time <= TRUST_NANOS;
  }

  /** It has been found unchanged, later than any sample of this round was taken. */
  void passed(FrameSlots frame) {
    round = frame.round;
    time = frame.time;
    closure = frame.closure();
  }
}
