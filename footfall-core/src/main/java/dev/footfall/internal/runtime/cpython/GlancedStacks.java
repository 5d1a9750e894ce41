package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.capture.events.FreshSample;
import dev.footfall.internal.runtime.StaleException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one process's frames just after its samples, and keeps them until those are unwound. The
 * reader has usually taken the sampled thread's CPU. Nothing promises that, so a read counts only
 * if it was prompt, and the top of the native stack was still the sample's. Thread-safe.
 */
final class GlancedStacks {
  private static final long LATEST_START_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
  private static final int COMPARED_BYTES = 1024;
  private static final int MOST_FRAMES = 1 << 17;

  /** Reads on different CPUs end in another order than their samples have, by less than this. */
  private static final long DISORDER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private record Glance(int tid, long time, PythonStack python, int frames) {}

  private final PythonProcess process;
  private final ReadingBudget budget = new ReadingBudget();
  private final Deque<Glance> waiting = new ArrayDeque<>();
  private final byte[] sampled = new byte[COMPARED_BYTES];
  private final byte[] live = new byte[COMPARED_BYTES];
  private int waitingFrames;

  GlancedStacks(PythonProcess process) {
    this.process = process;
  }

  synchronized void glanceAt(FreshSample sample) {
    long start = System.nanoTime();
    long time = sample.time();
    int tid = sample.tid();
    if (start - time > LATEST_START_NANOS || sample.stackPointer() == 0 || !budget.allowsRead()) {
      return;
    }
    try {
      RawFrames raw = process.threads.read(process.memory, tid, sample.stackPointer());
      if (hasNotMoved(sample)) {
        PythonStack python = process.codes.name(raw);
        add(new Glance(tid, time, python, 1 + raw.frames.size()));
        process.standIns.addLesson(python);
      }
    } catch (StaleException halfwayThroughCall) {
      // Recall finds the sample's frames.
    }
    budget.chargeSince(start);
  }

  private boolean hasNotMoved(FreshSample sample) {
    int size = sample.copyStack(sampled);
    return process.memory.read(sample.stackPointer(), live, 0, size) == size
        && Arrays.equals(sampled, 0, size, live, 0, size);
  }

  private void add(Glance glance) {
    waiting.addLast(glance);
    waitingFrames += glance.frames;
    while (waitingFrames > MOST_FRAMES) {
      waitingFrames -= waiting.removeFirst().frames;
    }
  }

  /** The frames of a sample, or null. It waits for a read that is under way. */
  synchronized @Nullable PythonStack take(int tid, long time) {
    for (Iterator<Glance> all = waiting.iterator(); all.hasNext(); ) {
      Glance glance = all.next();
      boolean isOwn = glance.tid == tid && glance.time == time;
      if (isOwn || glance.time < time - DISORDER_NANOS) {
        all.remove();
        waitingFrames -= glance.frames;
      }
      if (isOwn) {
        return glance.python;
      } else if (glance.time > time + DISORDER_NANOS) {
        break;
      }
    }
    return null;
  }
}
