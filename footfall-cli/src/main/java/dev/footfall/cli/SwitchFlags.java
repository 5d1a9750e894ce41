package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that divide a recording into files, with perf's units. */
final class SwitchFlags extends FlagGroup {
  final Flag<@Nullable String> limit =
      option("--switch-output")
          .label("TIME|SIZE")
          .help(
              "Begin a new file after a time (s, m, h, d) or a size (B, K, M, G). Finished ones are named FILE.TIMESTAMP.")
          .value(String.class);

  final Flag<@Nullable Integer> mostFiles =
      option("--switch-max-files")
          .label("N")
          .help("Keep only the last N files that this recording has finished.")
          .value(Integer.class);

  ProfileRecorder applyTo(ProfileRecorder recorder, Path output) {
    if (limit.get() == null) {
      if (mostFiles.get() != null) {
        throw new UsageException("--switch-max-files needs --switch-output");
      }
      return recorder;
    }
    if (Subcommand.isStandardOutput(output)) {
      throw new UsageException("--switch-output needs a file, so it cannot go with -o -");
    }
    if (mostFiles.get() != null && mostFiles.get() < 0) {
      throw new UsageException("--switch-max-files cannot be negative");
    }
    // To perf, 0 means all of them.
    if (mostFiles.get() != null && mostFiles.get() > 0) {
      recorder.switchMaxFiles(mostFiles.get());
    }
    return applyLimit(recorder, limit.get());
  }

  private static ProfileRecorder applyLimit(ProfileRecorder recorder, String text) {
    Matcher parts = Pattern.compile("0*([1-9][0-9]{0,17})([smhdBKMG])").matcher(text);
    if (!parts.matches()) {
      throw new UsageException(
          "--switch-output: '"
              + text
              + "' is no time such as 30s, 10m, 1h or 1d, and no size such as 500K, 100M or 1G");
    }
    long number = Long.parseLong(parts.group(1));
    try {
      return switch (parts.group(2)) {
        case "s" -> recorder.switchOutput(Duration.ofSeconds(number));
        case "m" -> recorder.switchOutput(Duration.ofMinutes(number));
        case "h" -> recorder.switchOutput(Duration.ofHours(number));
        case "d" -> recorder.switchOutput(Duration.ofDays(number));
        default ->
            recorder.switchOutputAtSize(
                Math.multiplyExact(number, 1L << (10 * "BKMG".indexOf(parts.group(2)))));
      };
    } catch (ArithmeticException _) {
      throw new UsageException("--switch-output: " + text + " is too large");
    }
  }
}
