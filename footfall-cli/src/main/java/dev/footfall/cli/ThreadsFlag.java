package dev.footfall.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says how many threads do the work. */
final class ThreadsFlag {
  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Work on N threads (default: one for each core).")
  private @Nullable Integer count;

  int count() {
    if (count != null && count < 1) {
      throw new UsageException("--threads must be at least 1");
    }
    return count == null ? Runtime.getRuntime().availableProcessors() : count;
  }
}
