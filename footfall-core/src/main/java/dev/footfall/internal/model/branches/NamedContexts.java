package dev.footfall.internal.model.branches;

import dev.footfall.internal.tables.Interner;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts of addresses under contexts of source positions, which end in the function that holds
 * those addresses. They merge as {@link ContextCounts} do. Not thread-safe.
 */
public final class NamedContexts {
  private final ContextCounts counts = new ContextCounts();
  private final Interner<CallFrame> frames = new Interner<>();

  /** Its contexts are made and read through {@link #context} and {@link #frames}. */
  public ContextCounts counts() {
    return counts;
  }

  public int context(List<CallFrame> outermostFirst) {
    int context = ContextCounts.ROOT;
    for (CallFrame frame : outermostFirst) {
      context = counts.enter(context, frames.intern(frame));
    }
    return context;
  }

  public List<CallFrame> frames(int context) {
    List<CallFrame> all = frames.values();
    List<CallFrame> own = new ArrayList<>();
    for (long number : counts.calls(context, Integer.MAX_VALUE)) {
      own.add(all.get((int) number));
    }
    return own;
  }

  public void addAll(NamedContexts other) {
    counts.addAll(other.counts, theirs -> context(other.frames(theirs)));
  }
}
