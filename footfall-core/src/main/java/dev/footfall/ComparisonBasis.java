package dev.footfall;

/** What makes the costs of two sets of runs comparable. */
public enum ComparisonBasis {
  /** Every run did the same work, so the whole cost counts. */
  SAME_WORK,
  /** The user said how much work each run did, and the cost of each unit of it counts. */
  UNIT_OF_WORK,
  /**
   * The amounts of work are unknown, so the functions that kept their proportions stand for them. A
   * change that all functions share does not show.
   */
  SHARE
}
