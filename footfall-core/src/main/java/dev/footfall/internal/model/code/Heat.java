package dev.footfall.internal.model.code;

import java.util.List;
import java.util.Map;

/**
 * What a recording says about one function. Addresses are those of its listing.
 *
 * @param samples how many fell into the function
 * @param recordedWeight that of all samples, in any function
 * @param weights by instruction
 * @param executions how often the branch records show each instruction running; empty without them
 * @param branches the taken branches that start in the function, by the address that they start at
 */
public record Heat(
    String event,
    long samples,
    long recordedWeight,
    Map<Long, Long> weights,
    Map<Long, Long> executions,
    Map<Long, List<Taken>> branches) {
  /** One target of a branch, named, and how often it went there. */
  public record Taken(String target, long count) {}

  /** The weight of the whole function. */
  public long weight() {
    long total = 0;
    for (long weight : weights.values()) {
      total += weight;
    }
    return total;
  }

  public long weightAt(long instruction) {
    return weights.getOrDefault(instruction, 0L);
  }

  public boolean hasBranches() {
    return !executions.isEmpty() || !branches.isEmpty();
  }
}
