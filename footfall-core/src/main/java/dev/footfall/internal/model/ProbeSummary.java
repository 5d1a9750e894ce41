package dev.footfall.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one probe saw.
 *
 * @param doubts why {@code hits} may be wrong; empty if it is exact
 * @param functions the hits of each function, if the probe is on several; most first
 * @param arguments the hits of each combination of argument values; most first
 * @param latency null unless the probe times calls
 */
public record ProbeSummary(
    String name,
    String spec,
    long hits,
    List<Doubt> doubts,
    List<Share> functions,
    List<Share> arguments,
    @Nullable Latency latency) {
  /** A reason for which a count is only a bound. */
  public record Doubt(boolean mayBeTooLow, String reason) {}

  /**
   * The times of calls, in nanoseconds.
   *
   * @param cutShort up to the tail call, for the calls whose return could not be seen
   * @param ownCost about how much of each time is the probes'; 0 if that is unknown
   */
  public record Latency(Histogram times, Histogram cutShort, long ownCost) {}

  /** Some of the hits. */
  public record Share(String label, long hits) {}
}
