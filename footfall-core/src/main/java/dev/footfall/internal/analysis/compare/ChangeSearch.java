package dev.footfall.internal.analysis.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits one kind of cost into the groups of stacks whose proportions changed, and the rest. It
 * takes out the function whose share changed most surely, and looks again at what is left, so that
 * one change is counted once and does not make all others seem to move the other way.
 */
final class ChangeSearch {
  /** The stacks of a cell, without those of earlier groups. */
  record Group(int cell, Amount cost) {}

  private static final int MOST_GROUPS = 40;

  /** Once something grew, a loss needs less proof: it may be where the cost came from. */
  private static final double DEVIATIONS_OF_A_LOSS = 3.2;

  private static final double DEVIATIONS_OF_A_VANISHING = 2;

  /** A function and its callers score alike. Those within this much of the best are as good. */
  static final double AS_GOOD = 0.93;

  private final Costs costs;
  private final List<Integer> cells;
  private final FunctionNoise noise;
  private final double leastChange;
  private final List<Group> groups = new ArrayList<>();
  private Costs left;

  /** {@code leastChange} is the earlier weight below which a change is not worth a look. */
  ChangeSearch(Costs costs, List<Integer> cells, FunctionNoise noise, double leastChange) {
    this.costs = costs;
    this.cells = cells;
    this.noise = noise;
    this.leastChange = leastChange;
    left = costs;
    for (Integer cell = next(); cell != null && groups.size() < MOST_GROUPS; cell = next()) {
      if (groups.isEmpty()) {
        left = costs.copy();
      }
      groups.add(new Group(cell, left.remove(cell)));
    }
  }

  List<Group> groups() {
    return groups;
  }

  Amount rest() {
    return left.whole();
  }

  private @Nullable Integer next() {
    Amount whole = left.whole();
    if (Math.min(whole.before(), whole.after()) < costs.whole().grain() / 2) {
      return null;
    }
    record Scored(int cell, double score) {}
    double[] levelling = whole.levelling();
    List<Scored> changed = new ArrayList<>();
    for (int cell : cells) {
      Amount cost = left.cell(cell);
      if (Math.abs(cost.after() / whole.ratio() - cost.before()) >= leastChange) {
        double score = noise.scoreOfShare(cell, cost, whole, levelling);
        if (Math.abs(score) > proofNeeded(cost, score)) {
          changed.add(new Scored(cell, score));
        }
      }
    }
    if (changed.isEmpty()) {
      return null;
    }
    // Of two functions, one's gain is the other's loss. A gate takes it for the gain.
    double best =
        changed.stream()
            .map(Scored::score)
            .max(Comparator.comparingDouble(score -> score > 0 ? score : -score * AS_GOOD))
            .orElseThrow();
    return changed.stream()
        .filter(each -> each.score() / best >= AS_GOOD)
        .map(Scored::cell)
        .max(costs.byUsefulness())
        .orElseThrow();
  }

  private double proofNeeded(Amount cost, double score) {
    if (score > 0 || groups.isEmpty()) {
      return noise.deviations();
    }
    boolean hasVanished = cost.after() < costs.whole().grain() / 100;
    return hasVanished ? DEVIATIONS_OF_A_VANISHING : DEVIATIONS_OF_A_LOSS;
  }
}
