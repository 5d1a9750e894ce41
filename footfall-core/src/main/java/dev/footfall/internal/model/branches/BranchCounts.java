package dev.footfall.internal.model.branches;

import dev.footfall.internal.tables.PairCounts;

/**
 * How often the code of one binary ran, in link-time addresses. Counts merge in any order and
 * grouping to the same result. Not thread-safe.
 */
public final class BranchCounts {
  /** Stands for the end of a branch that lies outside the binary. It is llvm-profgen's value. */
  public static final long EXTERNAL = 1;

  private final PairCounts ranges = new PairCounts();
  private final PairCounts branches = new PairCounts();
  private final PairCounts mispredictions = new PairCounts();

  /** Counts a straight run, from the address of its first instruction to that of its last. */
  public void addRange(long first, long last, long count) {
    ranges.add(first, last, count);
  }

  /** Counts a taken branch. Either end may be {@link #EXTERNAL}. */
  public void addBranch(long from, long to, long count) {
    branches.add(from, to, count);
  }

  /** Marks some of a branch's counts as mispredicted. */
  public void addMispredictions(long from, long to, long count) {
    mispredictions.add(from, to, count);
  }

  public void addAll(BranchCounts other) {
    ranges.addAll(other.ranges);
    branches.addAll(other.branches);
    mispredictions.addAll(other.mispredictions);
  }

  /** The ranges and branches into the binary, with every address moved, {@link #EXTERNAL} too. */
  public BranchCounts shifted(long distance) {
    BranchCounts moved = new BranchCounts();
    ranges.forEach(
        (first, last, count) -> moved.addRange(first + distance, last + distance, count));
    branches.forEach((from, to, count) ->
        moved.addBranch(from + distance, to + distance, to == EXTERNAL ? 0 : count));
    return moved;
  }

  /** The ranges and branches that are left when others are taken away. */
  public BranchCounts without(BranchCounts other) {
    BranchCounts left = new BranchCounts();
    ranges.forEach((first, last, count) ->
        left.addRange(first, last, Math.max(0, count - other.ranges.get(first, last))));
    branches.forEach((from, to, count) ->
        left.addBranch(from, to, Math.max(0, count - other.branches.get(from, to))));
    return left;
  }

  public PairCounts ranges() {
    return ranges;
  }

  public PairCounts branches() {
    return branches;
  }

  public PairCounts mispredictions() {
    return mispredictions;
  }

  public boolean isEmpty() {
    return ranges.size() == 0 && branches.size() == 0;
  }
}
