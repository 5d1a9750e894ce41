package dev.footfall.internal.capture.process;

import java.nio.file.Path;
import java.util.List;

/**
 * What a recording came to.
 *
 * @param samples those that the kernel wrote, or that were emulated
 * @param counts how often each event happened, whatever was sampled or lost
 * @param files those that it has left, oldest first
 */
public record Outcome(Reason reason, long samples, long lost, List<Long> counts, List<Path> files) {
  /** Why it ended. */
  public enum Reason {
    TARGET_ENDED,
    TIME_IS_UP,
    STOPPED
  }
}
