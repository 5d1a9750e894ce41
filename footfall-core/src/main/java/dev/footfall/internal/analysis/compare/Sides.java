package dev.footfall.internal.analysis.compare;

import dev.footfall.ComparisonBasis;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The runs of a comparison, and what makes them comparable. The earlier runs come first. */
final class Sides {
  /** Events that count what a program did, and not how long the machine took for it. */
  private static final Pattern COUNTS =
      Pattern.compile(
          "instructions|^branches$|faults$|^alloc|^inuse|^(u|k)?probes?\\w*:|^syscalls:");

  private final List<StackReport> reports;
  private final int earlierRuns;
  private final DiffOptions options;
  private final Metric metric;
  private final ComparisonBasis basis;
  private @Nullable String obstacle;

  Sides(
      List<StackReport> before,
      List<StackReport> after,
      DiffOptions options,
      Diagnostics diagnostics) {
    reports = new ArrayList<>(before);
    reports.addAll(after);
    earlierRuns = before.size();
    this.options = options;
    metric = after.getFirst().profile().metric();
    boolean hasOneUnit = true;
    for (StackReport report : reports) {
      if (report.profile().totalWeight() == 0) {
        throw new FootfallException(report.title() + ": has no samples to compare");
      }
      hasOneUnit &= hasSameUnit(report.profile().metric(), diagnostics);
    }
    basis = hasOneUnit ? chooseBasis(diagnostics) : ComparisonBasis.SHARE;
  }

  List<StackReport> earlier() {
    return reports.subList(0, earlierRuns);
  }

  List<StackReport> later() {
    return reports.subList(earlierRuns, reports.size());
  }

  List<StackProfile> profiles() {
    return reports.stream().map(StackReport::profile).toList();
  }

  Metric metric() {
    return metric;
  }

  ComparisonBasis basis() {
    return basis;
  }

  /** Why no verdict can be given, whatever the samples say. */
  @Nullable String obstacle() {
    return obstacle;
  }

  /** What brings a run's weights to the work of a mean earlier run, or by share to its side's. */
  double factorOf(int run) {
    return switch (basis) {
      case SAME_WORK -> 1;
      case UNIT_OF_WORK ->
          options.work().stream().limit(earlierRuns).mapToDouble(units -> units / earlierRuns).sum()
              / options.work().get(run);
      case SHARE -> {
        List<StackReport> side = run < earlierRuns ? earlier() : later();
        yield side.stream().mapToDouble(each -> each.profile().totalWeight()).sum()
            / side.size()
            / reports.get(run).profile().totalWeight();
      }
    };
  }

  Machine machine(double warmUp) {
    boolean isCount = metric.unit().equals(Metric.BYTES) || COUNTS.matcher(metric.event()).find();
    double drift = isCount ? Machine.DRIFT_OF_COUNTS : Machine.USUAL_DRIFT;
    return new Machine(options.machineDrifts() ? drift : 0, tookTurns(), isCount ? 0 : warmUp);
  }

  private boolean tookTurns() {
    List<Long> starts = profiles().stream().map(profile -> profile.origin().start()).toList();
    List<Boolean> isEarlier =
        IntStream.range(0, starts.size())
            .boxed()
            .sorted((a, b) -> starts.get(a).compareTo(starts.get(b)))
            .map(run -> run < earlierRuns)
            .toList();
    long turns =
        IntStream.range(1, starts.size())
            .filter(i -> !isEarlier.get(i).equals(isEarlier.get(i - 1)))
            .count();
    return !starts.contains(0L) && 2 * turns >= starts.size();
  }

  private ComparisonBasis chooseBasis(Diagnostics diagnostics) {
    if (options.basis() != null) {
      return options.basis();
    }
    for (StackReport report : reports) {
      if (report.profile().origin().isExcerpt() && options.machineDrifts()) {
        diagnostics.note(
            (report.title() + ": has only a part of its program's run, so shares are compared;")
                + " give --work-before and --work-after to compare the cost of each unit of work");
        return ComparisonBasis.SHARE;
      }
    }
    return ComparisonBasis.SAME_WORK;
  }

  private boolean hasSameUnit(Metric other, Diagnostics diagnostics) {
    String events = other.event() + " with " + metric.event();
    if (!EventChoice.bare(other.event()).equals(EventChoice.bare(metric.event()))) {
      diagnostics.warn("comparing " + events + ", which may not measure the same; --event chooses");
    }
    if (other.unit().equals(metric.unit())) {
      return true;
    }
    List<String> units = List.of(other.unit(), metric.unit());
    if (units.contains(Metric.BYTES) && units.contains(Metric.NANOSECONDS)) {
      obstacle = "bytes cannot be compared with time; --event chooses";
    } else {
      diagnostics.warn(
          ("comparing weights in " + other.unit() + " with weights in " + metric.unit())
              + ", so only their shares mean anything; --weight samples compares samples");
    }
    return false;
  }
}
