package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.CodeObject;
import org.jspecify.annotations.Nullable;

/**
 * Tells which code runs just after a timestamp, at an address whose code is replaced before the
 * next. Nobody frees code that a thread is in, so it is the older code until the flow leaves that.
 * The kernel is no such case: it patches code while that runs.
 */
final class Anchor {
  private boolean holds;

  /** Null until the first block after the timestamp. */
  private @Nullable CodeObject code;

  void reset(boolean isAtTimestamp) {
    holds = isAtTimestamp;
    code = null;
  }

  boolean holds() {
    return holds;
  }

  /** As {@link KnownCode#blockAt}, for each block in the order in which they run. */
  @Nullable DecodedBlock blockAt(KnownCode known, TimeWindow window, long address) {
    DecodedBlock sole = known.blockAt(window, address);
    if (!holds) {
      return sole;
    }
    DecodedBlock first = address < 0 ? null : known.firstBlockAt(window, address);
    CodeObject found = first == null ? null : first.mapping().object();
    holds = found != null && (code == null ? sole == null : code.equals(found));
    code = found;
    return holds ? first : sole;
  }
}
