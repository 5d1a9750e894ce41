package dev.footfall.trace;

/**
 * Is told the flow of a trace, in order, on the thread that asked for it. What it throws ends the
 * decoding, and is thrown from there. Default methods may be added.
 */
@FunctionalInterface
public interface TraceListener {
  /** A block ran. */
  void block(TraceBlock block);

  /** What follows ran in this thread. Both ids are 0 in a raw trace. */
  default void thread(long pid, long tid) {}

  /** The clock was read: nanoseconds in a perf.data that can convert it, else TSC ticks. */
  default void time(long time) {}

  /** Something other than a branch happened, such as an interrupt. */
  default void event(TraceEvent event) {}

  /** Some of the flow is unknown here. */
  default void gap(TraceGap gap) {}
}
