package dev.footfall.profiles;

/** What a sample counts for. More may be added. */
public enum SampleWeight {
  /** The number of events that it stands for. */
  PERIOD,
  /** One. */
  SAMPLES,
  /** The size of its object, in a Dart allocation profile. Any other recording is refused. */
  BYTES
}
