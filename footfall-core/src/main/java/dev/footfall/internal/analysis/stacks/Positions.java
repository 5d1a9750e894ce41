package dev.footfall.internal.analysis.stacks;

/**
 * Whether a profile tells its frames apart by their instructions and lines. Without those it has
 * about a tenth of the locations, and a fifth of the stacks.
 */
public enum Positions {
  KEPT,
  DROPPED,
  /** For a comparison, which takes a stack's sampling noise from the mean weight of its samples. */
  KEPT_IF_WEIGHTS_VARY
}
