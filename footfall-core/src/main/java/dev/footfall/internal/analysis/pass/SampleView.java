package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.model.ThreadLabel;
import java.util.BitSet;

/** What a {@link Pass} asks of a sample, whatever the input. It is valid until the next sample. */
public interface SampleView {
  /** The weight of a sample that says nothing about some events. */
  long NO_WEIGHT = -1;

  /** How much of these events, given by their numbers in the input, the sample stands for. */
  long weightIn(BitSet events);

  /** In nanoseconds, on the input's clock. */
  long time();

  int cpu();

  ThreadLabel thread();

  /** Whether {@link #thread} tells the process. If not, a choice of processes lets it through. */
  default boolean namesProcess() {
    return true;
  }
}
