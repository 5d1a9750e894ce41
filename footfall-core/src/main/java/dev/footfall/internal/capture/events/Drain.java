package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.Bell;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.PollSet;
import dev.footfall.internal.linux.Scheduling;
import dev.footfall.internal.perfdata.EventAttr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a recording's rings empty. A ring may hold only a few milliseconds of copied stacks, so a
 * thread that does nothing else spills them to a {@link Backlog}, which the recorder works off at
 * its own pace.
 */
final class Drain implements AutoCloseable {
  /** With this much waiting, the recorder is called before its time. */
  private static final long WORTH_A_ROUND = 2 << 20;

  /** A new file must be opened soon, but a build maps thousands a second. */
  private static final long FILE_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final Backlog backlog = new Backlog();
  private final Merger merger;

  /**
   * For each ring. Any of its counters tells when it fills, until that one's threads have ended.
   */
  private final List<Deque<Descriptor>> alarms = new ArrayList<>();

  private PollSet poll = new PollSet(1);
  private final Bell forThread = new Bell();
  private final Bell forRecorder = new Bell();
  private @Nullable CompletableFuture<Void> thread;
  private boolean calledRecorder;
  private boolean closing;
  private boolean hitsCopyStacks;
  private boolean isRaised;
  private long lastRound;

  /** {@code timeFromEnd} is where a record that is no sample has its time. */
  Drain(int timeFromEnd) {
    merger = new Merger(backlog, timeFromEnd);
  }

  /** Returns the ring's number. */
  synchronized int add(Ring ring) {
    merger.add(ring);
    alarms.add(new ArrayDeque<>());
    return alarms.size() - 1;
  }

  /** Tells of a counter, before it can write to a ring. */
  synchronized void declare(long id, Merger.Origin origin) {
    merger.declare(id, origin);
    EventAttr layout = origin.layout();
    hitsCopyStacks |= layout != null && Overload.isProbe(layout) && layout.userStackSize() != 0;
  }

  /** Takes a counter that writes to a ring until the end, and so can tell when that fills. */
  synchronized void watch(int ring, Counter counter) {
    if (alarms.get(ring).isEmpty() && thread != null) {
      forThread.ring();
    }
    alarms.get(ring).add(counter.descriptor());
  }

  synchronized void start() {
    thread =
        CompletableFuture.runAsync(
            this::spill, job -> Thread.ofPlatform().name("footfall-rings").daemon().start(job));
  }

  /** Readable when the recorder should not wait for its next round. */
  Descriptor call() {
    return forRecorder.descriptor();
  }

  /** Shows every record so far, once. The thread goes on spilling meanwhile. */
  void take(ObjLongConsumer<Bytes> action) {
    for (Backlog.Chunk chunk : beginRound()) {
      chunk.forEach(action);
      synchronized (this) {
        backlog.giveBack(chunk);
      }
      chunk.freeUnlessLasting();
    }
  }

  /** As {@link #take}, but the records stay. */
  synchronized void peek(ObjLongConsumer<Bytes> action) {
    merger.pass();
    backlog.peek(action);
  }

  synchronized double fullness() {
    return merger.fullness();
  }

  synchronized long shed() {
    return merger.shed;
  }

  synchronized long lostTracking() {
    return merger.lostTracking;
  }

  private synchronized List<Backlog.Chunk> beginRound() {
    if (thread != null && thread.isCompletedExceptionally()) {
      thread.join();
    }
    if (calledRecorder) {
      forRecorder.silence();
      calledRecorder = false;
    }
    merger.pass();
    merger.sawFile = false;
    lastRound = System.nanoTime();
    return backlog.take();
  }

  private void spill() {
    Scheduling.preferShortTurns();
    for (long wait = 0; wait >= 0; wait = afterWaiting()) {
      poll.await(wait);
    }
  }

  /** Returns how long to wait next, or -1 at the end. */
  private synchronized long afterWaiting() {
    if (closing) {
      return -1;
    }
    if (hitsCopyStacks && !isRaised) {
      // They can fill a ring in less than another thread's turn. Smaller ones would only cost more.
      isRaised = true;
      Scheduling.preferPromptWaking();
    }
    merger.pass();
    if (poll.isReadable(0)) {
      forThread.silence();
    }
    if (poll.slots() <= alarms.size()) {
      poll = new PollSet(1 + alarms.size());
    }
    poll.set(0, forThread.descriptor());
    for (int ring = 0; ring < alarms.size(); ring++) {
      if (poll.isHungUp(1 + ring)) {
        alarms.get(ring).pollFirst();
      }
      poll.set(1 + ring, alarms.get(ring).peekFirst());
    }
    long untilCall =
        merger.sawFile ? lastRound + FILE_DELAY_NANOS - System.nanoTime() : Long.MAX_VALUE;
    if (!calledRecorder && (untilCall <= 0 || backlog.size() >= WORTH_A_ROUND)) {
      calledRecorder = true;
      forRecorder.ring();
    }
    return calledRecorder ? Long.MAX_VALUE : untilCall;
  }

  /** Once this returns, the rings are read no more. */
  @Override
  public void close() {
    synchronized (this) {
      if (closing) {
        return;
      }
      closing = true;
    }
    try (Bell _ = forThread;
        Bell _ = forRecorder) {
      if (thread != null) {
        forThread.ring();
        thread.exceptionally(_ -> null).join();
      }
    }
  }
}
