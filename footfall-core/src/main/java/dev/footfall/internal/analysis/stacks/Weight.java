package dev.footfall.internal.analysis.stacks;

/** What a sample counts for. */
public enum Weight {
  /** The number of events that it stands for. */
  PERIOD,
  /** One. */
  SAMPLES,
  /** The size of the object whose allocation it records. */
  BYTES
}
