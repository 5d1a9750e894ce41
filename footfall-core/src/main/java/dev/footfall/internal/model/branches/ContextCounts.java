package dev.footfall.internal.model.branches;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.PairIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;

/**
 * How often the code of one binary ran under each of its callers, in link-time addresses. A context
 * is the sequence of the call instructions that had not returned, and has a number that means
 * something only here. Counts merge in any order and grouping to the same result. Not thread-safe.
 */
public final class ContextCounts {
  /** The context with no callers. */
  public static final int ROOT = 0;

  /** The innermost calls of a context that a profile is made from. */
  public static final int MOST_CALLS = 4096;

  /** Receives what ran in one context. The lists are in no fixed order, and are reused. */
  @FunctionalInterface
  public interface Visitor {
    void visit(int context, List<PairCounts.Entry> ranges, List<PairCounts.Entry> branches);
  }

  private static final long BRANCH = 1;

  /** Each context as its caller's context and the call. */
  private final PairIndex contexts = new PairIndex();

  private final PairIndex ends = new PairIndex();

  /** By context in the upper half, then the number of the two ends, then {@link #BRANCH} or 0. */
  private final LongLongHashMap counts = new LongLongHashMap();

  public ContextCounts() {
    contexts.intern(-1, 0);
  }

  /** The context that a call leads to. Its number is greater than the caller's. */
  public int enter(int context, long call) {
    return contexts.intern(context, call);
  }

  /** The context of these calls, outermost first. */
  public int context(long[] calls) {
    int context = ROOT;
    for (long call : calls) {
      context = enter(context, call);
    }
    return context;
  }

  /** The innermost calls of a context, at most {@code limit}, outermost first. */
  public long[] calls(int context, int limit) {
    int depth = 0;
    for (int at = context; at != ROOT && depth < limit; at = caller(at)) {
      depth++;
    }
    long[] calls = new long[depth];
    for (int at = context; depth > 0; at = caller(at)) {
      calls[--depth] = contexts.second(at);
    }
    return calls;
  }

  /** As {@link BranchCounts#addRange}. */
  public void addRange(int context, long first, long last, long count) {
    add(context, (long) ends.intern(first, last) << 1, count);
  }

  /** Counts a taken branch, in the context of its source. */
  public void addBranch(int context, long from, long to, long count) {
    add(context, (long) ends.intern(from, to) << 1 | BRANCH, count);
  }

  public void addAll(ContextCounts other) {
    int[] ours = new int[other.contexts.size()];
    for (int i = 1; i < ours.length; i++) {
      ours[i] = enter(ours[other.caller(i)], other.contexts.second(i));
    }
    addAll(other, context -> ours[context]);
  }

  /** Adds each context of {@code other} to the one here that {@code place} gives for its number. */
  public void addAll(ContextCounts other, IntUnaryOperator place) {
    other.forEach((context, ranges, branches) -> {
      int ours = place.applyAsInt(context);
      ranges.forEach(range -> addRange(ours, range.first(), range.second(), range.count()));
      branches.forEach(branch -> addBranch(ours, branch.first(), branch.second(), branch.count()));
    });
  }

  /** Adds counts that have no callers. Branches that leave the binary are left out. */
  public void addAll(BranchCounts other) {
    other.ranges().forEach((first, last, count) -> addRange(ROOT, first, last, count));
    other
        .branches()
        .forEach((from, to, count) ->
            addBranch(ROOT, from, to, to == BranchCounts.EXTERNAL ? 0 : count));
  }

  public boolean isEmpty() {
    return counts.isEmpty();
  }

  /** The sum over all contexts. */
  public BranchCounts merged() {
    long[] sums = new long[2 * ends.size()];
    for (var entry : counts) {
      sums[(int) entry.key] = PairCounts.sum(sums[(int) entry.key], entry.value);
    }
    BranchCounts merged = new BranchCounts();
    for (int i = 0; i < ends.size(); i++) {
      merged.addRange(ends.first(i), ends.second(i), sums[2 * i]);
      merged.addBranch(ends.first(i), ends.second(i), sums[2 * i + 1]);
    }
    return merged;
  }

  /** Visits the contexts that have counts, callers first. */
  public void forEach(Visitor visitor) {
    long[] keys = counts.keys().toArray();
    Arrays.sort(keys);
    List<PairCounts.Entry> ranges = new ArrayList<>();
    List<PairCounts.Entry> branches = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      int pair = (int) keys[i] >>> 1;
      ((keys[i] & BRANCH) == 0 ? ranges : branches)
          .add(new PairCounts.Entry(ends.first(pair), ends.second(pair), counts.get(keys[i])));
      int context = (int) (keys[i] >>> Integer.SIZE);
      if (i + 1 == keys.length || keys[i + 1] >>> Integer.SIZE != context) {
        visitor.visit(context, ranges, branches);
        ranges.clear();
        branches.clear();
      }
    }
  }

  /** Visits the call of every context. */
  public void forEachCall(LongConsumer visitor) {
    for (int context = 1; context < contexts.size(); context++) {
      visitor.accept(contexts.second(context));
    }
  }

  private int caller(int context) {
    return (int) contexts.first(context);
  }

  private void add(int context, long what, long count) {
    long key = (long) context << Integer.SIZE | what;
    if (count != 0 && counts.addTo(key, count) < 0) {
      counts.put(key, Long.MAX_VALUE);
    }
  }
}
