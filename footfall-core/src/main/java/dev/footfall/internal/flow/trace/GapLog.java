package dev.footfall.internal.flow.trace;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts gaps, and keeps the first few of each kind to tell the user. */
public final class GapLog {
  private static final int TOLD_OF_A_KIND = 3;

  private final Map<FlowGap.Kind, Long> counts = new EnumMap<>(FlowGap.Kind.class);
  private final List<FlowGap> told = new ArrayList<>();

  public void add(FlowGap gap) {
    long count = count(gap.kind()) + 1;
    counts.put(gap.kind(), count);
    if (count <= TOLD_OF_A_KIND) {
      told.add(gap);
    }
  }

  public long count(FlowGap.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  public void report(String traceName, Diagnostics diagnostics) {
    for (FlowGap gap : told) {
      diagnostics.damage(gap.message());
    }
    for (Map.Entry<FlowGap.Kind, Long> kind : counts.entrySet()) {
      diagnostics.damage(
          traceName
              + ": "
              + Text.count(kind.getValue(), "gap")
              + " in the flow ("
              + kind.getKey().label()
              + "); "
              + kind.getKey().cure());
    }
  }
}
