package dev.footfall.profiles;

/** What a sample counts for. More may be added. */
public enum SampleWeight {
  /** The number of events that it stands for. */
  PERIOD,
  /** One. */
  SAMPLES,
  /** The bytes that it stands for, in a profile of allocations. Any other event is refused. */
  BYTES
}
