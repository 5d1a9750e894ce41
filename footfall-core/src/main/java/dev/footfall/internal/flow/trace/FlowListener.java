package dev.footfall.internal.flow.trace;

import dev.footfall.internal.pt.PacketEvent;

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

  /**
   * Takes runs of one family by number, from {@code numbers[from]} up to a negative entry, and
   * returns that entry's index. It is for a listener that can do better than one {@link #run} each.
   */
  default int runs(Run[] numbered, int[] numbers, int from) {
    int at = from;
    for (; numbers[at] >= 0; at++) {
      run(numbered[numbers[at]]);
    }
    return at;
  }

  /** Called in place of {@link #run} for code that the user's filters leave out. */
  default void skipped(Run run) {}

  default void skipped(PacketEvent event) {}

  default void event(PacketEvent event) {}

  /** Some of the flow is unknown here. */
  default void gap(FlowGap gap) {}
}
