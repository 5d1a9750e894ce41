package dev.footfall.internal.analysis.compare;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.CostKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some stacks summed by function. Each function has two cells: its own code, and itself with its
 * callees.
 */
final class Costs {
  private final MatchedStacks matched;
  private final List<RunWeights> runs;
  private final int earlierRuns;
  private final IntArrayList stacks;
  private final @Nullable Amount[] cells;
  private final Amount whole;

  private Costs(
      MatchedStacks matched, List<RunWeights> runs, int earlierRuns, IntArrayList stacks) {
    this.matched = matched;
    this.runs = runs;
    this.earlierRuns = earlierRuns;
    this.stacks = stacks;
    cells = new Amount[2 * matched.functionCount()];
    whole = none();
    for (int i = 0; i < stacks.size(); i++) {
      count(stacks.get(i), 1);
    }
  }

  /** Null if no stack is of this kind. */
  static @Nullable Costs of(
      CostKind kind, MatchedStacks matched, List<RunWeights> runs, int earlierRuns) {
    IntArrayList stacks = new IntArrayList();
    for (int stack = 0; stack < matched.size(); stack++) {
      if (matched.kind(stack) == kind) {
        stacks.add(stack);
      }
    }
    return stacks.isEmpty() ? null : new Costs(matched, runs, earlierRuns, stacks);
  }

  static int selfCell(int function) {
    return 2 * function;
  }

  static int totalCell(int function) {
    return 2 * function + 1;
  }

  static int functionOf(int cell) {
    return cell / 2;
  }

  static boolean isSelf(int cell) {
    return cell % 2 == 0;
  }

  Amount none() {
    return new Amount(earlierRuns, runs.size());
  }

  Amount whole() {
    return whole;
  }

  /** Null if no stack has been counted in it. */
  @Nullable Amount find(int cell) {
    return cells[cell];
  }

  Amount cell(int cell) {
    Amount amount = cells[cell];
    if (amount == null) {
      amount = none();
      cells[cell] = amount;
    }
    return amount;
  }

  /** The cells that have at least this share of a side of {@code all}. */
  List<Integer> cellsAbove(double share, Amount all) {
    List<Integer> found = new ArrayList<>();
    for (int cell = 0; cell < cells.length; cell++) {
      Amount amount = cells[cell];
      // A stack that was cut short has a placeholder for its root, and belongs elsewhere.
      if (amount != null
          && Math.max(amount.before() / all.before(), amount.after() / all.after()) >= share
          && (isSelf(cell) || !matched.name(functionOf(cell)).startsWith("["))) {
        found.add(cell);
      }
    }
    return found;
  }

  /** Of cells that show one change, the innermost function of the program's own tells most. */
  Comparator<Integer> byUsefulness() {
    return Comparator.comparing((Integer cell) -> matched.isProgramsOwn(functionOf(cell)))
        .thenComparingInt(cell -> matched.depth(functionOf(cell)))
        .thenComparing(Costs::isSelf);
  }

  Costs copy() {
    return new Costs(matched, runs, earlierRuns, stacks.clone());
  }

  /** Takes a cell's stacks out of every sum, and returns what they cost. */
  Amount remove(int cell) {
    Amount removed = none().plus(cell(cell), 1);
    IntPredicate isInCell = stacksOf(cell);
    stacks.removeAll((int stack) -> {
      boolean goes = isInCell.test(stack);
      if (goes) {
        count(stack, -1);
      }
      return goes;
    });
    return removed;
  }

  /**
   * For each of these cells, how far it ran at other times than the rest: from 0 if it was spread
   * among them, to 1 if it had a phase of its own. It is the mean over the runs that have times.
   */
  double[] isolation(List<Integer> wanted) {
    double[] isolation = new double[cells.length];
    List<float[]> timed = new ArrayList<>();
    for (RunWeights run : runs) {
      if (run.phases != null) {
        timed.add(run.phases);
      }
    }
    for (float[] phases : timed) {
      double[][] byCell = new double[cells.length][];
      wanted.forEach(cell -> byCell[cell] = new double[RunWeights.PHASES]);
      double[] all = new double[RunWeights.PHASES];
      for (int i = 0; i < stacks.size(); i++) {
        int stack = stacks.get(i);
        int[] functions = matched.functions(stack);
        for (int phase = 0; phase < RunWeights.PHASES; phase++) {
          float weight = phases[stack * RunWeights.PHASES + phase];
          if (weight > 0) {
            all[phase] += weight;
            addTo(byCell[selfCell(functions[0])], phase, weight);
            for (int function : functions) {
              addTo(byCell[totalCell(function)], phase, weight);
            }
          }
        }
      }
      for (int cell : wanted) {
        isolation[cell] += distanceFromRest(byCell[cell], all) / timed.size();
      }
    }
    return isolation;
  }

  private static void addTo(double @Nullable [] phases, int phase, double weight) {
    if (phases != null) {
      phases[phase] += weight;
    }
  }

  private static double distanceFromRest(double[] own, double[] all) {
    double ownSum = 0;
    double restSum = 0;
    for (int phase = 0; phase < RunWeights.PHASES; phase++) {
      ownSum += own[phase];
      restSum += all[phase] - own[phase];
    }
    double distance = 0;
    for (int phase = 0; ownSum > 0 && restSum > 0 && phase < RunWeights.PHASES; phase++) {
      distance += Math.abs(own[phase] / ownSum - (all[phase] - own[phase]) / restSum) / 2;
    }
    return distance;
  }

  private IntPredicate stacksOf(int cell) {
    int wanted = functionOf(cell);
    if (isSelf(cell)) {
      return stack -> matched.functions(stack)[0] == wanted;
    }
    return stack -> {
      for (int function : matched.functions(stack)) {
        if (function == wanted) {
          return true;
        }
      }
      return false;
    };
  }

  private void count(int stack, int times) {
    int[] functions = matched.functions(stack);
    for (int run = 0; run < runs.size(); run++) {
      double weight = times * runs.get(run).weights[stack];
      if (weight != 0) {
        double variance = times * runs.get(run).variances[stack];
        whole.add(run, weight, variance);
        cell(selfCell(functions[0])).add(run, weight, variance);
        for (int function : functions) {
          cell(totalCell(function)).add(run, weight, variance);
        }
      }
    }
  }
}
