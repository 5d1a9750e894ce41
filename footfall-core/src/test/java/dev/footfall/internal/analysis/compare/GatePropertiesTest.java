package dev.footfall.internal.analysis.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The gate on made-up runs, with counting noise, uneven functions and a machine that drifts. */
class GatePropertiesTest {
  private static final int FUNCTIONS = 80;
  private static final int STEPS = 8;
  private static final CodeFile PROGRAM = new CodeFile("/app", null, CodeKind.NATIVE);
  private static final Metric TIME = new Metric("cpu-clock", Metric.NANOSECONDS);
  private static final Metric BYTES = new Metric("alloc", Metric.BYTES);
  private static final long PERIOD = 1_000_000;

  private final Random random = new Random(7);

  /** {@code planted} is the share of the whole that is added under {@code step3}. */
  private StackReport run(Metric metric, long period, double work, double planted) {
    double speed = metric.equals(TIME) ? Math.exp(0.07 * random.nextGaussian()) : 1;
    StackProfile.Builder profile = new StackProfile.Builder();
    int thread = profile.thread(new ThreadLabel(1, 1, "app"));
    for (int i = 0; i < FUNCTIONS; i++) {
      double share = 1.0 / (i / STEPS + 1) / 2.929 / STEPS;
      double grown = i % STEPS == 3 ? 1 + planted * STEPS : 1;
      double cost = 5000.0 * PERIOD * work * speed * share * grown;
      double mean = cost * Math.exp(0.03 * random.nextGaussian()) / period;
      long samples = Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
      int[] stack = {
        thread, at(profile, "f" + i), at(profile, "step" + i % STEPS), at(profile, "main")
      };
      profile.add(stack, stack.length, samples, samples * period);
    }
    return new StackReport("run", List.of(profile.build(metric)), List.of(), List.of(), List.of());
  }

  private static int at(StackProfile.Builder profile, String name) {
    return profile.location(
        new Location(PROGRAM, 0, List.of(new Frame(name, name, null, 0, false))));
  }

  private static Comparison compare(
      int runs, Supplier<StackReport> before, Supplier<StackReport> after) {
    return ProfileDiff.of(
        Stream.generate(before).limit(runs).toList(),
        Stream.generate(after).limit(runs).toList(),
        new DiffOptions(null, List.of(), true, false),
        new Diagnostics());
  }

  @Test
  void equalRunsRaiseAnAlarmInUnderOneOfAHundredAtAnyRates() {
    for (int runs : List.of(1, 2, 5)) {
      int alarms = 0;
      for (int trial = 0; trial < 300; trial++) {
        long period = PERIOD * (1 + trial % 3 * 2);
        Comparison.Verdict verdict =
            compare(runs, () -> run(TIME, PERIOD, 1, 0), () -> run(TIME, period, 1, 0)).verdict();
        alarms += verdict.growth() > 0 || verdict.obstacle() != null ? 1 : 0;
      }
      assertThat(alarms).as("with %d runs a side", runs).isLessThan(3);
    }
  }

  @Test
  void fivePercentAreFoundAndNamedWithFiveRunsASide() {
    for (Metric metric : List.of(TIME, BYTES)) {
      int found = 0;
      for (int trial = 0; trial < 100; trial++) {
        Comparison result =
            compare(5, () -> run(metric, PERIOD, 1, 0), () -> run(metric, PERIOD, 1, 0.05));
        found +=
            result.verdict().growth() > 2 && result.mainCause().function().equals("step3") ? 1 : 0;
      }
      assertThat(found).as(metric.event()).isGreaterThanOrEqualTo(90);
    }
  }

  @Test
  void twiceTheTimeOrAFifthMoreBytesAlwaysFails() {
    for (int trial = 0; trial < 50; trial++) {
      int runs = 1 + trial % 5;
      assertThat(
              compare(runs, () -> run(TIME, PERIOD, 1, 0), () -> run(TIME, 3 * PERIOD, 2, 0))
                  .verdict()
                  .growth())
          .isGreaterThan(40);
      assertThat(
              compare(runs, () -> run(BYTES, PERIOD, 1, 0), () -> run(BYTES, PERIOD, 1.2, 0))
                  .verdict()
                  .growth())
          .isBetween(10.0, 30.0);
    }
  }
}
