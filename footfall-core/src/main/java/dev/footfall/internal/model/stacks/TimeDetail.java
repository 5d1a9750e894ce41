package dev.footfall.internal.model.stacks;

/** How much a stack profile keeps of when its samples were taken. */
public enum TimeDetail {
  NONE,
  /** A few hundred slices, so that memory does not grow with the number of samples. */
  SLICES,
  EXACT
}
