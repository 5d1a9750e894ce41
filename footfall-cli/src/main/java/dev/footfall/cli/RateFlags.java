package dev.footfall.cli;

import dev.footfall.internal.capture.events.SamplingOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how often to sample. */
final class RateFlags {
  private static final double PERCENT = 100;

  @Option(
      names = {"-F", "--freq"},
      paramLabel = "HZ",
      description = "Samples a second on each running thread (default: 999, or by --slowdown).")
  private @Nullable Long frequency;

  @Option(
      names = "--slowdown",
      paramLabel = "PERCENT",
      description = "How much emulating branches may slow the target (default: 5).")
  private double slowdown = PERCENT * SamplingOptions.DEFAULT_SLOWDOWN;

  long frequency() {
    if (frequency != null && frequency < 1) {
      throw new UsageException("-F must be at least 1");
    }
    return frequency == null ? SamplingOptions.USUAL_RATE : frequency;
  }

  double slowdown() {
    if (!(slowdown > 0 && slowdown <= PERCENT)) {
      throw new UsageException("--slowdown must be above 0 and at most 100");
    }
    return slowdown / PERCENT;
  }
}
