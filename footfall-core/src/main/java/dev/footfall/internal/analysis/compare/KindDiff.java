package dev.footfall.internal.analysis.compare;

import static dev.footfall.internal.analysis.compare.Machine.square;

import dev.footfall.CostKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Judges one kind of cost: as a whole, and function by function. Figures are later weights. */
final class KindDiff {
  /**
   * What all kinds share.
   *
   * @param isByShare whether the amounts of work are unknown, so that any common factor is theirs
   * @param all the cost of all kinds together
   */
  record Setting(Machine machine, boolean isByShare, Amount all) {}

  /** A smaller change, as a share of the whole, is not worth a look even if it is certain. */
  private static final double LEAST_CHANGE = 0.005;

  /** Changes that are each real must add up to this many standard deviations of their sum. */
  private static final double DEVIATIONS_OF_A_SUM = 2.5;

  /** Less than this share of a kind cannot vouch for the machine's speed. */
  private static final double LEAST_WITNESS = 0.05;

  /** Of many groups, some small one has any ratio by chance. */
  private static final double LEAST_GROUP_AS_WITNESS = 0.2;

  /** All of a kind is believed over a sliver of it, if its ratio is up to this much further off. */
  private static final double TRUST_IN_SIZE = 0.15;

  /** The share of a kind that the function has for which {@link #leastLocal} is given. */
  private static final double TYPICAL_FUNCTION = 0.1;

  final CostKind kind;
  final Costs costs;
  private final Setting setting;
  private final List<Integer> cells;
  private final FunctionNoise noise;
  private final ChangeSearch search;

  /** The cells that really changed. */
  final BitSet real = new BitSet();

  /** Those of them in which the changes are best explained. */
  final BitSet causes = new BitSet();

  private double growth;
  private double deviation;

  KindDiff(CostKind kind, Costs costs, Setting setting) {
    this.kind = kind;
    this.costs = costs;
    this.setting = setting;
    double least = LEAST_CHANGE * setting.all().before();
    cells = costs.cellsAbove(LEAST_CHANGE, setting.all());
    noise = new FunctionNoise(costs, cells, setting.machine());
    search = new ChangeSearch(costs, Machine.isRepeatable(kind) ? cells : List.of(), noise, least);
  }

  /** The sum of the real changes, once it is judged. */
  double growth() {
    return growth;
  }

  /** The standard deviation of the whole of this kind, once it is judged. */
  double deviation() {
    return deviation;
  }

  /**
   * The factor by which the functions that did not change differ, as far as the machine or the
   * amount of work explains it. Otherwise they did change, and it is 1.
   */
  double commonFactor() {
    Amount witness = witness();
    double ratio = witness.ratio();
    if (!(ratio > 0 && Double.isFinite(ratio))) {
      return setting.isByShare() ? setting.all().ratio() : 1;
    }
    if (square(witness.after() - witness.before()) < witness.grain() * witness.before() / 16) {
      return 1; // far less than counting can tell
    }
    boolean isExplained =
        setting.isByShare() || (setting.machine().drift() > 0 && !hasChangedAsAWhole(witness, 1));
    return isExplained ? ratio : 1;
  }

  /** Judges the later costs against the earlier ones times {@code scale}. */
  void judge(double scale) {
    Amount whole = costs.whole();
    deviation = deviationOf(whole, scale);
    Amount witness = witness();
    boolean hasAllChanged =
        hasChangedAsAWhole(witness, scale)
            && (setting.isByShare() || hasChangedAsAWhole(witness, 1));
    if (hasAllChanged) {
      markCells(scale, witness);
      growth = whole.after() - scale * whole.before();
      if (kind != CostKind.PROGRAM) {
        markCaller(scale);
      }
    } else if (!search.groups().isEmpty()) {
      markCells(witness.ratio(), witness);
      growth = sumOfChanges(witness);
    }
    for (ChangeSearch.Group group : search.groups()) {
      causes.set(group.cell());
    }
    causes.and(real);
  }

  /** About the least growth of a typical function that would be found. */
  double leastLocal() {
    Amount whole = costs.whole();
    double[] levelling = whole.levelling();
    double variance =
        TYPICAL_FUNCTION
            * (whole.earlier(levelling).counting() + whole.later(levelling).counting());
    double nearest = Double.POSITIVE_INFINITY;
    for (int cell : cells) {
      double distance = Math.abs(costs.cell(cell).before() / whole.before() - TYPICAL_FUNCTION);
      if (distance < Math.min(nearest, TYPICAL_FUNCTION) && !real.get(cell)) {
        nearest = distance;
        variance = noise.variance(cell, costs.cell(cell), whole.ratio(), levelling);
      }
    }
    // The growth has counting noise of its own.
    double ownNoise = square(noise.deviations()) * whole.grain() / levelling.length;
    return ownNoise + Math.sqrt(square(ownNoise) + square(noise.deviations()) * variance);
  }

  private double deviationOf(Amount cost, double scale) {
    return setting.machine().deviation(kind, cost, scale, setting.all().after());
  }

  private boolean hasChangedAsAWhole(Amount cost, double scale) {
    double change = Math.abs(cost.after() - scale * cost.before());
    return change >= LEAST_CHANGE * scale * setting.all().before()
        && change > Machine.DEVIATIONS * deviationOf(cost, scale);
  }

  /**
   * The stacks that are taken not to have changed. That is mostly the rest. But if two of three
   * functions double it is the third, and if cost only moved it is the whole.
   */
  private Amount witness() {
    Amount whole = costs.whole();
    List<Amount> candidates = new ArrayList<>(List.of(search.rest()));
    if (!setting.isByShare() || shareOf(search.rest()) < LEAST_WITNESS) {
      search.groups().stream()
          .map(ChangeSearch.Group::cost)
          .filter(cost -> shareOf(cost) >= LEAST_GROUP_AS_WITNESS)
          .forEach(candidates::add);
    }
    Amount best = whole;
    double leastDoubt = setting.isByShare() ? Double.MAX_VALUE : Math.abs(Math.log(whole.ratio()));
    for (Amount candidate : candidates) {
      double share = shareOf(candidate);
      double distance = setting.isByShare() ? 0 : Math.abs(Math.log(candidate.ratio()));
      if (share >= LEAST_WITNESS && distance - TRUST_IN_SIZE * share < leastDoubt) {
        leastDoubt = distance - TRUST_IN_SIZE * share;
        best = candidate;
      }
    }
    return best;
  }

  private double shareOf(Amount part) {
    return Math.min(part.before() / costs.whole().before(), part.after() / costs.whole().after());
  }

  private void markCells(double scale, Amount witness) {
    double[] levelling = witness.levelling();
    BitSet found = new BitSet();
    search.groups().forEach(group -> found.set(group.cell()));
    for (int cell : cells) {
      Amount cost = costs.cell(cell);
      double change = Math.abs(cost.after() - scale * cost.before());
      // The search has already proved these, against their neighbours.
      double proof = found.get(cell) ? DEVIATIONS_OF_A_SUM : noise.deviations();
      real.set(
          cell,
          change >= LEAST_CHANGE * scale * setting.all().before()
              && change > proof * Math.sqrt(noise.variance(cell, cost, scale, levelling)));
    }
  }

  /** A wait or the kernel's work is explained by the function that asked for all of it. */
  private void markCaller(double scale) {
    real.stream()
        .boxed()
        .filter(cell -> {
          Amount cost = costs.cell(cell);
          return (cost.after() - scale * cost.before()) / growth >= ChangeSearch.AS_GOOD;
        })
        .max(costs.byUsefulness())
        .ifPresent(causes::set);
  }

  /** What is left when gains and losses have cancelled, or 0 if noise explains that. */
  private double sumOfChanges(Amount witness) {
    double scale = witness.ratio();
    double[] levelling = witness.levelling();
    double variance = 0;
    for (ChangeSearch.Group group : search.groups()) {
      // An error in the witness is one in the scale, and so in all the others.
      double reach = group.cost().equals(witness) ? costs.whole().after() / witness.after() - 1 : 1;
      variance += square(reach) * noise.variance(group.cell(), group.cost(), scale, levelling);
    }
    double sum = costs.whole().after() - scale * costs.whole().before();
    return Math.abs(sum) > DEVIATIONS_OF_A_SUM * Math.sqrt(variance) ? sum : 0;
  }
}
