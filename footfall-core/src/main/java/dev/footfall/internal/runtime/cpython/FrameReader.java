package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.StaleException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the frames of one process's threads, each while it stands still. Thread-safe. */
final class FrameReader {
  /** A {@code pthread_t} further above the stack pointer than this may be a neighbour's. */
  private static final long SURELY_OWN = 64 << 10;

  /** How often the lists are read again for a thread that seems not to be in them. */
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private static final long RETRY_NEIGHBOUR_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int MOST_THREADS = 1 << 16;

  private final PythonLayout layout;
  private final long runtime;
  private final int pid;
  private final Pages pages = new Pages();
  private final IntLongHashMap stackPointers = new IntLongHashMap();
  private @Nullable ThreadStates states;
  private long listedAt;

  /** {@code runtime} is the address of {@code _PyRuntime}. */
  FrameReader(PythonLayout layout, long runtime, int pid) {
    this.pid = pid;
    this.layout = layout;
    this.runtime = runtime;
  }

  /**
   * A thread that runs no Python has no frames, or a neighbour's: its native stack tells. Throws a
   * {@link StaleException} if the thread was just changing its frames.
   */
  synchronized RawFrames read(RemoteMemory memory, int tid, long stackPointer) {
    pages.begin(memory);
    if (stackPointers.size() == MOST_THREADS) {
      stackPointers.clear();
    }
    boolean isNew = stackPointers.put(tid, stackPointer) == 0;
    long age = System.nanoTime() - listedAt;
    if (states != null) {
      long pthread = states.pthreadAt(stackPointer, pid == tid);
      boolean isDoubtful = pid != tid && pthread - stackPointer > SURELY_OWN;
      if (!isDoubtful || (!isNew && age < RETRY_NEIGHBOUR_NANOS)) {
        try {
          RawFrames frames = framesOf(states, pthread);
          if (!frames.isEmpty() || (!isNew && age < RETRY_NANOS)) {
            return frames;
          }
        } catch (StaleException _) {
          // The state may have been freed, and the thread have a new one.
        }
      }
    }
    listedAt = System.nanoTime();
    states = new ThreadStates(layout, runtime, pages);
    return framesOf(states, states.pthreadAt(stackPointer, pid == tid));
  }

  /** 0 for a thread that has not been read. */
  synchronized long lastStackPointerOf(int tid) {
    return stackPointers.get(tid);
  }

  /** An upper bound on how much of a thread's stack lies above an address. */
  synchronized long stackSizeAt(long stackPointer) {
    long top = states == null ? ThreadStates.NONE : states.pthreadAt(stackPointer, false);
    return top == ThreadStates.NONE ? Long.MAX_VALUE : top - stackPointer;
  }

  private RawFrames framesOf(ThreadStates listed, long pthread) {
    LongArrayList candidates = listed.statesOf(pthread);
    for (int i = 0; i < candidates.size(); i++) {
      long state = candidates.get(i);
      if (pages.u64(state + layout.thread().pthread()) == pthread) {
        RawFrames frames = new RawFrames(layout, state, pages);
        if (!frames.isEmpty()) {
          return frames;
        }
      }
    }
    return new RawFrames();
  }
}
