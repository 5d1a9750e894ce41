package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import org.jspecify.annotations.Nullable;

/** The options that say how often to sample. */
final class RateFlags extends FlagGroup {
  private static final double PERCENT = 100;

  private final Flag<@Nullable Long> frequency =
      option("-F", "--freq")
          .label("HZ")
          .help("Samples a second on each running thread (default: 999, or by --slowdown).")
          .value(Long.class);

  private final Flag<Double> slowdown =
      option("--slowdown")
          .label("PERCENT")
          .help(
              "How much emulating branches may slow the target (default: 1, and more in its first seconds).")
          .value(Double.class, ProfileRecorder.DEFAULT_SLOWDOWN);

  ProfileRecorder applyTo(ProfileRecorder recorder) {
    if (frequency.get() != null && frequency.get() < 1) {
      throw new UsageException("-F must be at least 1");
    }
    if (!(slowdown.get() > 0 && slowdown.get() <= PERCENT)) {
      throw new UsageException("--slowdown must be above 0 and at most 100");
    }
    recorder.slowdown(slowdown.get());
    return frequency.get() == null
        ? recorder
        : recorder.frequency(Math.clamp(frequency.get(), 1, Integer.MAX_VALUE));
  }
}
