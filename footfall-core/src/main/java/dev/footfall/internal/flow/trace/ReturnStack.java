package dev.footfall.internal.flow.trace;

import java.util.Arrays;

/**
 * The processor's record of the last 64 calls, against which it compresses returns. It holds their
 * return addresses as places, and perhaps older ones, which no compressed return will ask for.
 */
final class ReturnStack {
  static final int HARDWARE_DEPTH = 64;

  private static final int CAPACITY = 1024;

  /** Oldest first. Under the oldest lies {@link RunCache#NOWHERE}, as often as it is popped. */
  final int[] places = new int[CAPACITY];

  int top = HARDWARE_DEPTH;

  /** Negative unless {@code top} leaves room to pop one place and to push two. */
  static int slack(int top) {
    return (top - 1) | (CAPACITY - 3 - top);
  }

  void clear() {
    Arrays.fill(places, 0, HARDWARE_DEPTH + 1, RunCache.NOWHERE);
    top = HARDWARE_DEPTH;
  }

  int peek() {
    return places[top];
  }

  void pop() {
    if (--top <= 0) {
      clear();
    }
  }

  void push(int place) {
    if (slack(top + 1) < 0) {
      places[0] = RunCache.NOWHERE;
      System.arraycopy(places, top - HARDWARE_DEPTH + 1, places, 1, HARDWARE_DEPTH);
      top = HARDWARE_DEPTH;
    }
    places[++top] = place;
  }
}
