package dev.footfall.internal.runtime;

import dev.footfall.internal.perfdata.Sample;

/** Reads samples that each stand for one object. Thread-safe. */
public interface Allocations {
  long bytesOf(Sample sample);

  /**
   * Replaces the allocator's frames at the leaf of a stack with the class of the object.
   *
   * @param stack a thread, then {@code depth} places, then room for one more
   * @return the new depth
   */
  int putClassAsLeaf(Sample sample, int[] stack, int depth);
}
