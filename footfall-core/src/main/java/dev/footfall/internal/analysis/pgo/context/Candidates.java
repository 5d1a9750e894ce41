package dev.footfall.internal.analysis.pgo.context;

import java.util.ArrayList;
import java.util.List;

/**
 * The calls that may be inlined, best first. It is a bottom-up heap like C++'s, as a {@code
 * PriorityQueue} would give equal candidates in another order than llvm-profgen's.
 */
final class Candidates {
  /** A callee's counts under its caller, with how often it is called and what inlining costs. */
  record Candidate(ContextProfile callee, long calls, long size) {
    /** Those that cost nothing go first, then the hottest, then the smallest. */
    boolean yieldsTo(Candidate other) {
      if ((size == 0) != (other.size == 0)) {
        return other.size == 0;
      }
      if (calls != other.calls) {
        return calls < other.calls;
      }
      return size != other.size
          ? size > other.size
          : Long.compareUnsigned(callee.node.name.guid(), other.callee.node.name.guid()) < 0;
    }
  }

  private final List<Candidate> heap = new ArrayList<>();

  boolean isEmpty() {
    return heap.isEmpty();
  }

  void add(Candidate candidate) {
    heap.add(candidate);
    lift(candidate, heap.size() - 1);
  }

  Candidate takeBest() {
    Candidate best = heap.getFirst();
    Candidate last = heap.removeLast();
    int hole = 0;
    for (int left; (left = 2 * hole + 1) < heap.size(); ) {
      boolean takesLeft = left + 1 == heap.size() || heap.get(left + 1).yieldsTo(heap.get(left));
      int child = takesLeft ? left : left + 1;
      heap.set(hole, heap.get(child));
      hole = child;
    }
    if (!heap.isEmpty()) {
      lift(last, hole);
    }
    return best;
  }

  private void lift(Candidate candidate, int hole) {
    while (hole > 0 && heap.get((hole - 1) / 2).yieldsTo(candidate)) {
      heap.set(hole, heap.get((hole - 1) / 2));
      hole = (hole - 1) / 2;
    }
    heap.set(hole, candidate);
  }
}
