package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.LongArrayList;
import java.util.TreeMap;

/**
 * Finds a thread's {@code PyThreadState} by its stack pointer. The C library keeps a thread's
 * {@code pthread_t} at the top of its stack, and every version stores that. A thread's id would not
 * do: 3.9 and 3.10 lack it, and in a container it is not the one that the recorder sees.
 */
final class ThreadStates {
  static final long NONE = 0;

  private static final int MOST_STATES = 1 << 15;

  /** The first thread's stack is much further than this from any other. */
  private static final long LARGEST_STACK = 1L << 30;

  /** A thread has one state for each interpreter that it has entered, the newest first. */
  private final TreeMap<Long, LongArrayList> byPthread = new TreeMap<>();

  private final LongArrayList none = new LongArrayList();
  private long firstThread = NONE;

  /** Reads the lists, which other threads may be changing. A state must be checked before use. */
  ThreadStates(PythonLayout layout, long runtime, Pages pages) {
    PythonLayout.Lists lists = layout.lists();
    int budget = MOST_STATES;
    long interpreter = pages.u64(runtime + lists.firstInterpreter());
    while (interpreter != 0 && budget-- > 0) {
      long state = pages.u64(interpreter + lists.firstThreadState());
      while (state != 0 && budget-- > 0) {
        firstThread = pages.u64(state + layout.thread().pthread()); // the oldest comes last
        byPthread.computeIfAbsent(firstThread, _ -> new LongArrayList()).add(state);
        state = pages.u64(state + PythonLayout.NEXT_THREAD_STATE);
      }
      interpreter = pages.u64(interpreter + lists.nextInterpreter());
    }
  }

  /** For a thread that has no state, this is {@link #NONE} or a neighbour's. */
  long pthreadAt(long stackPointer, boolean isFirstThread) {
    Long above = byPthread.higherKey(stackPointer);
    if (above != null && above - stackPointer < LARGEST_STACK) {
      return above;
    }
    return isFirstThread ? firstThread : NONE;
  }

  LongArrayList statesOf(long pthread) {
    return byPthread.getOrDefault(pthread, none);
  }
}
