package dev.footfall.cli;

import org.jspecify.annotations.Nullable;

/** The option that says how many threads do the work. */
final class ThreadsFlag extends FlagGroup {
  private final Flag<@Nullable Integer> count =
      option("--threads")
          .label("N")
          .help("Work on N threads (default: one for each core).")
          .value(Integer.class);

  int count() {
    if (count.get() != null && count.get() < 1) {
      throw new UsageException("--threads must be at least 1");
    }
    return count.get() == null ? Runtime.getRuntime().availableProcessors() : count.get();
  }
}
