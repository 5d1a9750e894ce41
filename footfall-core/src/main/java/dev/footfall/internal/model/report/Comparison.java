package dev.footfall.internal.model.report;

import dev.footfall.internal.model.stacks.StackProfile;
import java.util.List;

/**
 * Two profiles side by side, with functions matched by name.
 *
 * @param profile the stacks of both, with the later one's weights
 * @param baseline for each of those stacks, its earlier weight times {@code scale}
 * @param scale what makes the two comparable: the ratio by which a typical function's weight
 *     changed
 * @param changes one for each function, the largest change of self weight first
 */
public record Comparison(
    Side before,
    Side after,
    StackProfile profile,
    List<Long> baseline,
    double scale,
    List<Change> changes,
    List<String> remarks) {
  /** One of the two inputs. */
  public record Side(String name, long samples, long weight) {}

  /**
   * A weight before and after, in percent of the whole earlier profile.
   *
   * @param real whether the difference is more than sampling and run-to-run noise explain
   */
  public record Shift(double before, double after, boolean real) {
    public double change() {
      return after - before;
    }
  }

  /** What happened to one function: in its own code, and together with all that it called. */
  public record Change(String function, Shift self, Shift total) {
    public String verdict() {
      if (self.real()) {
        return self.change() > 0 ? "slower" : "faster";
      }
      if (total.real()) {
        return total.change() > 0 ? "callees slower" : "callees faster";
      }
      return "noise";
    }

    /** The larger of the two changes that are real, in percent of the whole, or 0. */
    public double realGrowth() {
      return Math.max(self.real() ? self.change() : 0, total.real() ? total.change() : 0);
    }
  }
}
