package dev.footfall.internal.capture.alloc;

/**
 * Shares out the bytes of one thread's buffers among the objects that did not fit in them.
 *
 * <p>An object meets a buffer's end with a chance in proportion to its size, so the first to meet
 * it is a fair sample of the whole buffer. That need not be the one that gets the next buffer: a
 * large object is put elsewhere, and smaller ones fill the rest. Giving the buffer to those would
 * charge them with the large objects that did fit. So the large one takes the buffer, and leaves
 * them only as much as its own size, within which the end is now known to lie.
 *
 * <p>After a pause it is not known what has met the current buffer's end. The first object then
 * gets what those of its kind have lately got.
 */
final class BufferWeights {
  private static final double LEARNING_RATE = 1.0 / 16;

  /** The size of the last buffer that was seen, or 0. */
  private long buffer;

  /** The bytes of the current buffer that no object has been given, if that {@link #isKnown}. */
  private long unclaimed;

  private boolean isKnown;

  /** The mean share of a buffer that is left for the object which gets the next. */
  private double usuallyLeft = 1;

  /** The mean share of the rest of a buffer that an object gets which is put elsewhere. */
  private double usuallyTaken;

  /** The thread is new, and has no buffer yet. */
  void startEmpty() {
    isKnown = true;
  }

  /** Objects may have passed unseen. */
  void skip() {
    isKnown = false;
  }

  /** The bytes that an object stands for. {@code newBuffer} is 0 if it was put elsewhere. */
  long weigh(long size, long newBuffer) {
    return newBuffer == 0 ? weighOutside(size) : weighRefill(size, newBuffer);
  }

  private long weighOutside(long size) {
    if (size >= buffer) {
      return size; // It could not have fitted, so it tells nothing of the buffer.
    }
    long weight = size + (long) (usuallyTaken * (buffer - size));
    if (isKnown) {
      weight = Math.max(unclaimed, size);
      usuallyTaken += LEARNING_RATE * ((double) (weight - size) / (buffer - size) - usuallyTaken);
    }
    unclaimed = isKnown ? Math.min(unclaimed, size) : size;
    isKnown = true;
    return weight;
  }

  private long weighRefill(long size, long newBuffer) {
    long weight = isKnown ? unclaimed : (long) (usuallyLeft * newBuffer);
    if (isKnown && buffer != 0) {
      usuallyLeft += LEARNING_RATE * ((double) unclaimed / buffer - usuallyLeft);
    }
    buffer = newBuffer;
    unclaimed = newBuffer;
    isKnown = true;
    return weight == 0 ? size : weight;
  }
}
