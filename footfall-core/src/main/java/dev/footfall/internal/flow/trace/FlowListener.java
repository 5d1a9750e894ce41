package dev.footfall.internal.flow.trace;

import dev.footfall.internal.pt.Event;

/** Is told what ran, in order, on the thread that asked for the decoding. */
public interface FlowListener {
  /** Whether to call {@link #time}, which costs a little. */
  default boolean wantsTime() {
    return false;
  }

  /** What follows ran in this thread. It comes first, and may repeat the thread before. */
  default void thread(ThreadId thread) {}

  /** A reading of the clock, in the units of the trace's {@link TimeBase}. It can step back. */
  default void time(long time) {}

  void run(Run run);

  /** Called in place of {@link #run} for code that the user's filters leave out. */
  default void skipped(Run run) {}

  default void skipped(Event event) {}

  default void event(Event event) {}

  /** Some of the flow is unknown here. */
  default void gap(Gap gap) {}
}
