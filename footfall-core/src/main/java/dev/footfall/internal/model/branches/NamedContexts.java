package dev.footfall.internal.model.branches;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts of addresses under contexts of source positions, which end in the function that holds
 * those addresses. They merge as {@link ContextCounts} do. Not thread-safe.
 */
public final class NamedContexts {
  private final ContextCounts counts = new ContextCounts();
  private final Map<CallFrame, Integer> numbers = new HashMap<>();
  private final List<CallFrame> frames = new ArrayList<>();

  /** Its contexts are made and read through {@link #context} and {@link #frames}. */
  public ContextCounts counts() {
    return counts;
  }

  public int context(List<CallFrame> outermostFirst) {
    int context = ContextCounts.ROOT;
    for (CallFrame frame : outermostFirst) {
      if (numbers.putIfAbsent(frame, frames.size()) == null) {
        frames.add(frame);
      }
      context = counts.enter(context, numbers.getOrDefault(frame, 0));
    }
    return context;
  }

  public List<CallFrame> frames(int context) {
    return Arrays.stream(counts.calls(context, Integer.MAX_VALUE))
        .mapToObj(number -> frames.get((int) number))
        .toList();
  }

  public void addAll(NamedContexts other) {
    counts.addAll(other.counts, theirs -> context(other.frames(theirs)));
  }
}
