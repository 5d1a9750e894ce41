package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.CodeImage;

/**
 * The moments {@code [from, until)} at any of which the flow may be, as far as timestamps tell.
 *
 * @param startsAtTimestamp whether the image changes in the window, and the flow is known to be
 *     before the first such change as the window opens
 */
record TimeWindow(long from, long until, boolean startsAtTimestamp) {
  static final TimeWindow ALL = new TimeWindow(CodeImage.ALWAYS, Long.MAX_VALUE, false);

  boolean liesWithin(long otherFrom, long otherUntil) {
    return otherFrom <= from && until <= otherUntil;
  }

  boolean coversSameAs(TimeWindow other) {
    return from == other.from && until == other.until;
  }
}
