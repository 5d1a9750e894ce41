package dev.footfall.trace;

/** Is told the flow of a trace, in order, on the thread that asked for it. */
@FunctionalInterface
public interface TraceListener {
  /** A block ran. */
  void block(TraceBlock block);

  /** What follows ran in this thread. Both ids are 0 in a raw trace. */
  default void thread(int pid, int tid) {}

  /** The clock was read: nanoseconds in a perf.data that can convert it, else TSC ticks. */
  default void time(long time) {}

  /** Something other than a branch happened, such as an interrupt. */
  default void event(TraceEvent event) {}

  /** Some of the flow is unknown here. The message gives the file, the offset and the cause. */
  default void gap(String message) {}
}
