package dev.footfall.internal.capture.stacks;

import dev.footfall.internal.capture.events.Watchpoint;

/**
 * A return address on a thread's stack, with the older frames above it, and the proof that they are
 * still those.
 *
 * <pre>
 * time  --- watch the slot --- read the frames above it --- a sample returns through the slot ---
 * </pre>
 *
 * A call writes its return address. So if the slot was not written in all that time, the call that
 * the sample is in began before the frames were read, and they are its callers. Equal addresses or
 * equal bytes would prove nothing: the thread may have come the same way from another root.
 */
final class Joint implements AutoCloseable {
  /** A frame keeps its caller's frame pointer in the word below the return address. */
  static final int BELOW_SLOT = Long.BYTES;

  final long slot;
  final StackPages pages;
  long lastUse;

  private final Watchpoint watchpoint;
  private final long readAt;

  /** {@code pages} were read after the watchpoint was set, and before now. */
  Joint(long slot, Watchpoint watchpoint, StackPages pages) {
    this.slot = slot;
    this.watchpoint = watchpoint;
    this.pages = pages;
    readAt = System.nanoTime();
    lastUse = readAt;
  }

  boolean holdsAt(long time) {
    return time > readAt && !isBrokenAt(time);
  }

  boolean isBrokenAt(long time) {
    return watchpoint.firedBefore(time);
  }

  @Override
  public void close() {
    watchpoint.close();
  }
}
