package dev.footfall.internal.model.branches;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.PairIndex;
import dev.footfall.internal.tables.RadixOrder;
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

  /**
   * What has a count: a context, and twice the number of the two ends plus {@link #BRANCH} or 0.
   */
  private final PairIndex keys = new PairIndex();

  private final LongArrayList counts = new LongArrayList();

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
    int[] ourEnds = new int[other.ends.size()];
    Arrays.setAll(ourEnds, i -> ends.intern(other.ends.first(i), other.ends.second(i)));
    int[] ourContexts = new int[other.contexts.size()]; // plus one
    for (int i = 0; i < other.keys.size(); i++) {
      int context = (int) other.keys.first(i);
      long what = other.keys.second(i);
      if (ourContexts[context] == 0) {
        ourContexts[context] = place.applyAsInt(context) + 1;
      }
      add(
          ourContexts[context] - 1,
          (long) ourEnds[(int) (what >>> 1)] << 1 | (what & BRANCH),
          other.counts.buffer[i]);
    }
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
    for (int i = 0; i < keys.size(); i++) {
      int what = (int) keys.second(i);
      sums[what] = PairCounts.sum(sums[what], counts.buffer[i]);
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
    long[] contextOf = new long[keys.size()];
    Arrays.setAll(contextOf, keys::first);
    int[] order = RadixOrder.of(contextOf, contextOf.length);
    List<PairCounts.Entry> ranges = new ArrayList<>();
    List<PairCounts.Entry> branches = new ArrayList<>();
    for (int i = 0; i < order.length; i++) {
      long what = keys.second(order[i]);
      int pair = (int) (what >>> 1);
      ((what & BRANCH) == 0 ? ranges : branches)
          .add(new PairCounts.Entry(ends.first(pair), ends.second(pair), counts.buffer[order[i]]));
      if (i + 1 == order.length || contextOf[order[i + 1]] != contextOf[order[i]]) {
        visitor.visit((int) contextOf[order[i]], ranges, branches);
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
    if (count == 0) {
      return;
    }
    int number = keys.intern(context, what);
    if (number == counts.size()) {
      counts.add(count);
    } else {
      counts.buffer[number] = PairCounts.sum(counts.buffer[number], count);
    }
  }
}
