package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how often to sample. */
final class RateFlags {
  private static final double PERCENT = 100;

  @Option(
      names = {"-F", "--freq"},
      paramLabel = "HZ",
      description =
          "Samples a second on each running thread (default: 999, or by --slowdown). With --wall or --alloc, 199.")
  private @Nullable Long frequency;

  @Option(
      names = "--slowdown",
      paramLabel = "PERCENT",
      description =
          "How much emulating branches may slow the target (default: 1, and more in its first seconds).")
  private double slowdown = ProfileRecorder.DEFAULT_SLOWDOWN;

  ProfileRecorder applyTo(ProfileRecorder recorder) {
    if (frequency != null && frequency < 1) {
      throw new UsageException("-F must be at least 1");
    }
    if (!(slowdown > 0 && slowdown <= PERCENT)) {
      throw new UsageException("--slowdown must be above 0 and at most 100");
    }
    recorder.slowdown(slowdown);
    return frequency == null
        ? recorder
        : recorder.frequency(Math.clamp(frequency, 1, Integer.MAX_VALUE));
  }
}
