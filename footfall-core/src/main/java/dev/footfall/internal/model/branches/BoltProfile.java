package dev.footfall.internal.model.branches;

import java.util.List;

/**
 * Counts by function and offset, as BOLT takes them. One of the two lists is empty.
 *
 * @param edges taken branches, and the ways from a block into the next
 * @param hits plain samples
 * @param translated whether they were taken in a binary that BOLT had rewritten
 */
public record BoltProfile(List<Edge> edges, List<Hit> hits, boolean translated) {
  /**
   * An instruction.
   *
   * @param function by BOLT's name for it; empty outside the binary
   */
  public record Place(String function, long offset) {}

  public record Edge(Place from, Place to, long mispredictions, long count) {}

  public record Hit(Place place, long count) {}
}
