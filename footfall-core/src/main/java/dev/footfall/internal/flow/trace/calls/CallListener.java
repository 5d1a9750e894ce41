package dev.footfall.internal.flow.trace.calls;

import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.ThreadId;
import org.jspecify.annotations.Nullable;

/** Is told how call stacks change. In each thread, every frame that is entered is also left. */
public interface CallListener {
  /** What follows is about this thread's stack. */
  void thread(ThreadId thread);

  void time(long time);

  /** {@code caller} ends in what led here from the frame below; null if that is not known. */
  void enter(TracedFunction function, @Nullable DecodedBlock caller);

  void leave();

  /** The top frame goes on in another function, as after a tail call. */
  default void replace(TracedFunction function, @Nullable DecodedBlock caller) {
    leave();
    enter(function, caller);
  }

  /** Code ran in the top frame. */
  void ran(Stretch stretch);

  default void gap(FlowGap gap) {}
}
