package dev.footfall.internal.capture.branches;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.x86.Burst;
import dev.footfall.internal.isa.x86.BurstEnd;
import java.util.EnumMap;
import java.util.Map;
import java.util.StringJoiner;

/** How long the bursts were, and what ended them. */
final class BurstTally {
  private final Map<BurstEnd, Long> endings = new EnumMap<>(BurstEnd.class);
  private long bursts;
  private long branches;

  synchronized void add(Burst burst) {
    bursts++;
    branches += burst.branchCount();
    endings.merge(burst.ending(), 1L, Long::sum);
  }

  boolean isEmpty() {
    return bursts == 0;
  }

  /** One line for the user. There must have been a burst. */
  String summary() {
    StringJoiner shares = new StringJoiner(", ");
    endings.forEach((why, count) -> shares.add(Text.percent(count, bursts) + " " + why.phrase()));
    return ("no branch hardware, so emulated " + Text.count(bursts, "burst"))
        + (" of " + branches / bursts + " taken branches on average; they ended " + shares);
  }
}
