package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.EventAttr;

/**
 * What becomes of a probe's hits when the recorder falls behind. A clock's sample can be shed, as
 * others like it remain. Each hit matters, so it gives up its outer frames instead.
 */
final class Overload {
  /** Past this, hits are shed after all. */
  static final long MOST_WITH_HITS = 512 << 20;

  private static final long MOST_WITH_WHOLE_COPIES = 32 << 20;
  private static final int LONGEST_CUT_COPY = 4 << 10;
  private static final long HALVING_STEP = 160 << 20;

  private Overload() {}

  static boolean isProbe(EventAttr attr) {
    return attr.type() == EventAttr.TYPE_TRACEPOINT && attr.has(EventAttr.EXCLUDE_KERNEL);
  }

  /** How many bytes of a sample's copy of the stack to keep: fewer as the backlog grows. */
  static int copyKept(EventAttr attr, int size, long backlog) {
    if (backlog < MOST_WITH_WHOLE_COPIES || !isProbe(attr)) {
      return size;
    }
    return Math.min(size, LONGEST_CUT_COPY >> (backlog / HALVING_STEP));
  }
}
