package dev.footfall.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one probe saw.
 *
 * @param hits the kernel's count, which is exact even if hits were lost
 * @param functions the hits of each function, if the probe is on several; most first
 * @param arguments the hits of each combination of argument values; most first
 * @param latency in nanoseconds, if the probe times calls
 */
public record ProbeSummary(
    String name,
    String spec,
    long hits,
    List<Share> functions,
    List<Share> arguments,
    @Nullable Histogram latency) {

  /** Some of the hits. */
  public record Share(String label, long hits) {}
}
