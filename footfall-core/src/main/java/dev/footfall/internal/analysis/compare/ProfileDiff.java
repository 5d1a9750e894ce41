package dev.footfall.internal.analysis.compare;

import static dev.footfall.internal.analysis.compare.Machine.square;

import dev.footfall.ComparisonBasis;
import dev.footfall.CostKind;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Compares two sets of runs: each kind of cost on its own, and then all together. */
public final class ProfileDiff {
  /** Runs that would hide a growth of this many percent in one function cannot be judged. */
  private static final double BLIND = 30;

  /** A greater common factor is not put down to the machine, however unsteady that is. */
  private static final double GREATEST_DRIFT = 1.5;

  /** A growth must not be more than this many standard deviations above the measured one. */
  private static final double DEVIATIONS_OF_THE_MEASURED = 2;

  private final Sides sides;
  private final MatchedStacks matched;
  private final List<RunWeights> runs = new ArrayList<>();
  private final List<KindDiff> kinds = new ArrayList<>();
  private final Amount all;
  private final Machine machine;
  private final KindDiff leading;
  private final double scale;

  private ProfileDiff(Sides sides, boolean byLine) {
    this.sides = sides;
    matched = new MatchedStacks(byLine);
    List<StackProfile> profiles = sides.profiles();
    int earlierRuns = sides.earlier().size();
    ThreadMatching threads =
        new ThreadMatching(
            profiles.subList(0, earlierRuns), profiles.subList(earlierRuns, profiles.size()));
    List<int[]> matches = profiles.stream().map(each -> matched.add(each, threads)).toList();
    all = new Amount(earlierRuns, profiles.size());
    for (int i = 0; i < profiles.size(); i++) {
      RunWeights run =
          new RunWeights(profiles.get(i), matches.get(i), matched.size(), sides.factorOf(i));
      runs.add(run);
      all.add(i, Arrays.stream(run.weights).sum(), Arrays.stream(run.variances).sum());
    }
    machine = sides.machine(compilersShare());
    KindDiff.Setting setting =
        new KindDiff.Setting(machine, sides.basis() == ComparisonBasis.SHARE, all);
    for (CostKind kind : CostKind.values()) {
      Costs costs = Costs.of(kind, matched, runs, earlierRuns);
      if (costs != null) {
        kinds.add(new KindDiff(kind, costs, setting));
      }
    }
    leading = kinds.stream().max((a, b) -> Double.compare(say(a), say(b))).orElseThrow();
    scale = leading.commonFactor();
    for (KindDiff kind : kinds) {
      // Waits do not follow the speed of the CPU.
      boolean hasOwnPace = Machine.isRepeatable(kind.kind) && !setting.isByShare();
      kind.judge(hasOwnPace ? kind.commonFactor() : scale);
    }
  }

  /** Compares the first profile of each report. Each report is of one run. */
  public static Comparison of(
      List<StackReport> before,
      List<StackReport> after,
      DiffOptions options,
      Diagnostics diagnostics) {
    return new ProfileDiff(new Sides(before, after, options, diagnostics), options.byLine())
        .result(diagnostics);
  }

  private double compilersShare() {
    double compiling = 0;
    double whole = 0;
    for (RunWeights run : runs) {
      for (int stack = 0; stack < matched.size(); stack++) {
        compiling += matched.kind(stack) == CostKind.COMPILER ? run.weights[stack] : 0;
        whole += run.weights[stack];
      }
    }
    return compiling / whole;
  }

  /** How well a kind tells the speed of the machine. */
  private static double say(KindDiff kind) {
    Amount whole = kind.costs.whole();
    return Math.min(whole.before(), whole.after()) * (Machine.isRepeatable(kind.kind) ? 20 : 1);
  }

  private Comparison result(Diagnostics diagnostics) {
    int earlierRuns = sides.earlier().size();
    List<RunWeights> earlier = runs.subList(0, earlierRuns);
    List<RunWeights> later = runs.subList(earlierRuns, runs.size());
    Comparison.Side after = side(sides.later(), later, all.after());
    double samplesPerWeight = after.samples() / (after.weight() * later.size());
    Comparison.Verdict verdict = verdict();
    boolean isJudged = verdict.obstacle() == null;
    return new Comparison(
        side(sides.earlier(), earlier, all.before()),
        after,
        sides.basis(),
        matched.toProfile(meanWeights(later), samplesPerWeight).build(sides.metric()),
        Arrays.stream(meanWeights(earlier)).mapToObj(each -> Math.round(each * scale)).toList(),
        scale,
        verdict,
        kinds.stream().map(kind -> part(kind, isJudged)).toList(),
        changes(isJudged),
        diagnostics.texts());
  }

  private static Comparison.Side side(
      List<StackReport> reports, List<RunWeights> runs, double weight) {
    String more = reports.size() == 1 ? "" : " and " + (reports.size() - 1) + " more";
    long samples = runs.stream().mapToLong(run -> run.samples).sum();
    return new Comparison.Side(reports.getFirst().title() + more, runs.size(), samples, weight);
  }

  private double[] meanWeights(List<RunWeights> side) {
    double[] means = new double[matched.size()];
    for (RunWeights run : side) {
      for (int stack = 0; stack < means.length; stack++) {
        means[stack] += run.weights[stack] / side.size();
      }
    }
    return means;
  }

  private Comparison.Verdict verdict() {
    double growth = kinds.stream().mapToDouble(KindDiff::growth).sum();
    boolean isByShare = sides.basis() == ComparisonBasis.SHARE;
    if (!isByShare && !isBorneOutByTheWhole(growth)) {
      growth = 0;
    }
    double leastLocal = percent(leading.leastLocal());
    double leastShared = Machine.DEVIATIONS * leading.deviation() / leading.costs.whole().after();
    String obstacle = sides.obstacle();
    if (obstacle == null && growth == 0 && !(leastLocal < BLIND)) {
      obstacle = "the runs have too few samples; record for longer, or at a higher rate (-F)";
    }
    if (obstacle == null && growth <= 0 && !isByShare && scale > GREATEST_DRIFT) {
      obstacle = "all functions grew alike, but such runs vary as much; record more of them";
    }
    return new Comparison.Verdict(
        obstacle == null ? percent(growth) : 0,
        leastLocal,
        isByShare ? Double.POSITIVE_INFINITY : 100 * Math.expm1(leastShared),
        obstacle);
  }

  /**
   * Cost that moves from many small functions to one looks like a growth on a faster machine. So
   * the whole, as it was measured, must leave room for at least half of a change.
   */
  private boolean isBorneOutByTheWhole(double growth) {
    Machine steady = machine.withoutDrift();
    double variance = 0;
    for (KindDiff kind : kinds) {
      variance += square(steady.deviation(kind.kind, kind.costs.whole(), 1, all.after()));
    }
    double measured = Math.signum(growth) * (all.after() - all.before());
    return measured + DEVIATIONS_OF_THE_MEASURED * Math.sqrt(variance) > Math.abs(growth) / 2;
  }

  private Comparison.Part part(KindDiff kind, boolean isJudged) {
    Amount whole = kind.costs.whole();
    double noise =
        Machine.isRepeatable(kind.kind) ? kind.leastLocal() : Machine.DEVIATIONS * kind.deviation();
    return new Comparison.Part(
        kind.kind,
        shift(whole.before(), whole.after(), isJudged && kind.growth() != 0),
        percent(noise));
  }

  private List<Comparison.Change> changes(boolean isJudged) {
    return IntStream.range(0, matched.functionCount())
        .mapToObj(function -> change(function, isJudged))
        .filter(change -> change.total().before() + change.total().after() > 0)
        .sorted(ProfileDiff::byInterest)
        .toList();
  }

  private Comparison.Change change(int function, boolean isJudged) {
    int self = Costs.selfCell(function);
    int total = Costs.totalCell(function);
    boolean isCause = false;
    for (KindDiff kind : kinds) {
      isCause |= kind.causes.get(self) || kind.causes.get(total);
    }
    return new Comparison.Change(
        matched.name(function), shift(self, isJudged), shift(total, isJudged), isJudged && isCause);
  }

  /**
   * A function that works for several kinds has really changed if the real parts are most of it.
   */
  private Comparison.Shift shift(int cell, boolean isJudged) {
    double before = 0;
    double after = 0;
    double realChange = 0;
    for (KindDiff kind : kinds) {
      Amount cost = kind.costs.find(cell);
      if (cost != null) {
        before += cost.before();
        after += cost.after();
        realChange += kind.real.get(cell) ? cost.after() - scale * cost.before() : 0;
      }
    }
    return shift(before, after, isJudged && realChange / (after - scale * before) > 0.4);
  }

  private Comparison.Shift shift(double before, double after, boolean isReal) {
    return new Comparison.Shift(percent(before * scale), percent(after), isReal);
  }

  /** A later weight in percent of the earlier whole. */
  private double percent(double weight) {
    return 100 * weight / (scale * all.before());
  }

  private static int byInterest(Comparison.Change one, Comparison.Change other) {
    int order = Integer.compare(rank(one), rank(other));
    if (order == 0) {
      order = Double.compare(size(other), size(one));
    }
    if (order == 0) {
      order = Double.compare(other.self().after(), one.self().after());
    }
    return order != 0 ? order : one.function().compareTo(other.function());
  }

  private static int rank(Comparison.Change change) {
    return change.isCause() ? 0 : change.self().real() ? 1 : change.total().real() ? 2 : 3;
  }

  private static double size(Comparison.Change change) {
    Comparison.Shift self = change.self();
    return switch (rank(change)) {
      case 0 -> Math.max(Math.abs(self.realChange()), Math.abs(change.total().realChange()));
      case 1 -> Math.abs(self.change());
      // The nearer a caller is to the change, the more of it is the change.
      case 2 ->
          Math.abs(change.total().change()) / (change.total().before() + change.total().after());
      default -> Math.max(self.before(), self.after());
    };
  }
}
