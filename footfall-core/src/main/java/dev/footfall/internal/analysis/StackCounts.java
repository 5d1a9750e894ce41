package dev.footfall.internal.analysis;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.model.Interner;
import dev.footfall.internal.model.StackTable;
import dev.footfall.internal.model.ThreadLabel;

/**
 * Counted stacks that have no names yet. A stack is a {@link #thread} followed by {@link Places},
 * leaf first. One thread's own.
 */
public final class StackCounts {
  final Interner<ThreadLabel> threads = new Interner<>();
  final StackTable stacks = new StackTable();
  final LongArrayList samples = new LongArrayList();
  final LongArrayList weights = new LongArrayList();
  final LongArrayList firstPositions = new LongArrayList();

  public int thread(ThreadLabel thread) {
    return threads.intern(thread);
  }

  /**
   * Counts a stack.
   *
   * @param position where in the input it was met. The result lists stacks in the order of their
   *     first positions, and so does not depend on how the work was shared.
   */
  public void add(int[] stack, int length, long sampleCount, long weight, long position) {
    int number = stacks.intern(stack, length);
    if (number == samples.size()) {
      samples.add(0);
      weights.add(0);
      firstPositions.add(position);
    }
    samples.buffer[number] += sampleCount;
    weights.buffer[number] += weight;
  }
}
