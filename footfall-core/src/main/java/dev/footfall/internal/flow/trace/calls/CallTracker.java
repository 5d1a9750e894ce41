package dev.footfall.internal.flow.trace.calls;

import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.pt.EventType;
import dev.footfall.internal.pt.PacketEvent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a flow into calls and returns, for each thread. */
public final class CallTracker implements FlowListener {
  private final CallListener listener;
  private final Functions functions = new Functions();
  private final Map<ThreadId, ThreadCalls> threads = new LinkedHashMap<>();
  private final Map<Integer, ParkedStacks> parkedByProcess = new HashMap<>();
  private ThreadCalls calls;

  /** The last run, if nothing has come since. */
  private @Nullable Run last;

  private boolean aborting;

  public CallTracker(CallListener listener) {
    this.listener = listener;
    calls = new ThreadCalls(listener, new ParkedStacks());
  }

  @Override
  public boolean wantsTime() {
    return true;
  }

  @Override
  public void time(long time) {
    listener.time(time);
  }

  @Override
  public void thread(ThreadId thread) {
    pause();
    ParkedStacks parked = parkedByProcess.computeIfAbsent(thread.pid(), _ -> new ParkedStacks());
    calls = threads.computeIfAbsent(thread, _ -> new ThreadCalls(listener, parked));
    listener.thread(thread);
  }

  @Override
  public void run(Run run) {
    for (Stretch stretch = firstOf(run); stretch != null; stretch = stretch.next) {
      advance(run, stretch);
      calls.stack.tell();
      listener.ran(stretch);
    }
  }

  /** Runs in a row: only the first can come after a pause, and most of the rest are ordinary. */
  @Override
  public int runs(Run[] numbered, int[] numbers, int from) {
    int at = from;
    while (numbers[at] >= 0) {
      run(numbered[numbers[at]]);
      at = calls.followKnown(numbered, numbers, at + 1);
      last = numbered[numbers[at - 1]];
    }
    return at;
  }

  /** The stack is kept up, but the listener does not see it. */
  @Override
  public void skipped(Run run) {
    calls.stack.untell(0);
    for (Stretch stretch = firstOf(run); stretch != null; stretch = stretch.next) {
      advance(run, stretch);
    }
  }

  @Override
  public void skipped(PacketEvent event) {
    event(event);
  }

  @Override
  public void event(PacketEvent event) {
    pause();
    if (event.type() == EventType.INTERRUPT && aborting) {
      calls.lose(); // the stack is back as it was when the transaction began
    } else if (event.type() == EventType.INTERRUPT) {
      calls.interrupt();
    } else if (event.type() == EventType.DISABLED && event.at() == PacketEvent.NO_ADDRESS) {
      calls.leaveTracedCode();
    }
    aborting = event.type() == EventType.TRANSACTION_ABORT;
  }

  @Override
  public void gap(FlowGap gap) {
    pause();
    calls.lose();
    listener.gap(gap);
  }

  /** Leaves the frames that are still open. */
  public void finish() {
    for (Map.Entry<ThreadId, ThreadCalls> thread : threads.entrySet()) {
      listener.thread(thread.getKey());
      thread.getValue().stack.cut(0);
    }
  }

  private void advance(Run run, Stretch stretch) {
    if (last != null) {
      calls.follow(stretch);
    } else {
      calls.resume(stretch);
      aborting = false;
    }
    last = run;
  }

  private void pause() {
    if (last != null) {
      calls.pause(last.next(last.size() - 1));
      last = null;
    }
  }

  private Stretch firstOf(Run run) {
    Stretch first = (Stretch) run.memo();
    if (first == null) {
      first = functions.split(run);
      run.setMemo(first);
    }
    return first;
  }
}
