package dev.footfall.internal.analysis.pass;

/** Sums up one thread's share of the samples of a {@link Pass}. */
@FunctionalInterface
public interface Collector<S> {
  /** Takes a sample that was selected. The weight is in the unit of the collector's events. */
  void collect(S sample, long weight);

  /** Is told of each other sample. */
  default void leftOut(S sample) {}
}
