package dev.footfall.internal.model.report;

import dev.footfall.ComparisonBasis;
import dev.footfall.CostKind;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two sets of runs side by side, with functions matched by name. Every figure is in percent of the
 * whole cost of a mean earlier run.
 *
 * @param profile the stacks of both, with the weights of a mean later run
 * @param baseline for each of those stacks, its earlier weight times {@code scale}
 * @param scale the factor that was put down to the machine's speed or the amount of work
 * @param parts one for each kind of cost that occurs
 * @param changes one for each function: the causes first, then other real changes, then the rest
 */
public record Comparison(
    Side before,
    Side after,
    ComparisonBasis basis,
    StackProfile profile,
    List<Long> baseline,
    double scale,
    Verdict verdict,
    List<Part> parts,
    List<Change> changes,
    List<String> remarks) {
  /**
   * The runs of one side.
   *
   * @param samples of all its runs
   * @param weight of a mean run, for the work of a mean earlier run
   */
  public record Side(String name, int runs, long samples, double weight) {}

  /**
   * The answer for the whole.
   *
   * @param growth the sum of the real changes, in which a move between functions cancels
   * @param leastLocal about the least growth of one function that the runs would have shown
   * @param leastShared the same for a growth that all functions share; infinite by share
   * @param obstacle why the runs cannot be judged, with the cure; null if they can
   */
  public record Verdict(
      double growth, double leastLocal, double leastShared, @Nullable String obstacle) {}

  /**
   * A cost before and after.
   *
   * @param real whether the difference is more than sampling and run-to-run noise explain
   */
  public record Shift(double before, double after, boolean real) {
    public double change() {
      return after - before;
    }

    public double realChange() {
      return real ? change() : 0;
    }

    public String verdict() {
      return !real ? "noise" : change() > 0 ? "slower" : "faster";
    }
  }

  /** What happened to one kind of cost. {@code noise} is the largest change that is not real. */
  public record Part(CostKind kind, Shift cost, double noise) {}

  /**
   * What happened to one function: in its own code, and together with all that it called.
   *
   * @param isCause whether a change is best explained here, and not in a caller or a callee
   */
  public record Change(String function, Shift self, Shift total, boolean isCause) {
    public boolean isReal() {
      return self.real() || total.real();
    }

    /** The figures that the verdict is about. */
    public Shift judged() {
      return self.real() ? self : total;
    }

    public String verdict() {
      return self.real() || !total.real() ? self.verdict() : "callees " + total.verdict();
    }

    /** The larger of the two changes, where one that may be noise counts as 0. */
    public double realGrowth() {
      return Math.max(self.realChange(), total.realChange());
    }
  }

  /** The function that explains most of the growth, or null if the whole did not really grow. */
  public @Nullable Change mainCause() {
    if (verdict.growth() <= 0) {
      return null;
    }
    return changes.stream().filter(c -> c.realGrowth() > 0).findFirst().orElse(changes.getFirst());
  }
}
