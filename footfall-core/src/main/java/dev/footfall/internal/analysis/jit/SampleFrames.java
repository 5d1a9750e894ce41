package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.perfdata.Sample;

/** The stack of one sample at a time, whether it was recorded as a chain or must be unwound. */
public interface SampleFrames {
  void read(Sample sample);

  int depth();

  /** An address inside the instruction that the frame was running. */
  long address(int level);
}
