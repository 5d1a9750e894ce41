package dev.footfall.trace;

import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.pt.PacketEvent;
import org.jspecify.annotations.Nullable;

/** Hands a flow to a library user's listener. */
final class ListenerAdapter implements FlowListener {
  private final TraceListener listener;
  private @Nullable ThreadId thread;

  ListenerAdapter(TraceListener listener) {
    this.listener = listener;
  }

  @Override
  public boolean wantsTime() {
    return true;
  }

  @Override
  public void thread(ThreadId next) {
    if (!next.equals(thread)) {
      thread = next;
      listener.thread(next.pid(), next.tid());
    }
  }

  @Override
  public void time(long time) {
    listener.time(time);
  }

  @Override
  public void run(Run run) {
    for (int i = 0; i < run.size(); i++) {
      listener.block(new TraceBlock(run.block(i)));
    }
  }

  @Override
  public void event(PacketEvent event) {
    listener.event(new TraceEvent(event));
  }

  @Override
  public void gap(FlowGap gap) {
    listener.gap(new TraceGap(gap));
  }
}
