package dev.footfall.internal.analysis.stacks;

import dev.footfall.profiles.SampleWeight;

/** Goes once {@code ImportedStacks} names the exported enum itself. */
public final class Weight {
  public static final SampleWeight SAMPLES = SampleWeight.SAMPLES;
  public static final SampleWeight BYTES = SampleWeight.BYTES;

  private Weight() {}
}
