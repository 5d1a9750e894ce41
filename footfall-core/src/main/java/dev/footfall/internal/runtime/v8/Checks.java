package dev.footfall.internal.runtime.v8;

import java.util.concurrent.TimeUnit;

/**
 * Decides when a piece of bytecode or machine code must be looked at again. Only a full collection
 * moves or frees those, but nothing tells of one. Code that has lasted long is likely to last a
 * little longer, while a program that makes code all the time reuses its addresses at once.
 */
final class Checks {
  private static final long LONGEST_TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** It is trusted for this fraction of the time for which it is known to have been there. */
  private static final int AGE_PER_TRUST = 4;

  private long round = -1;
  private long firstSeen;
  private long lastSeen;
  private long closure;

  boolean isDue(FrameSlots frame) {
    if (frame.round == round) {
      passed(frame);
      return false;
    }
    return frame.closure() != closure || !holdUnseen(frame);
  }

  /** Whether a frame may be taken to have run it, also if it is gone, as all is at the end. */
  boolean holdUnseen(FrameSlots frame) {
    long trust = Math.min(LONGEST_TRUST_NANOS, (lastSeen - firstSeen) / AGE_PER_TRUST);
    return frame.time - lastSeen <= trust;
  }

  /** It has been found unchanged, later than any sample of this round was taken. */
  void passed(FrameSlots frame) {
    firstSeen = round < 0 ? frame.time : firstSeen;
    lastSeen = frame.time;
    round = frame.round;
    closure = frame.closure();
  }
}
