package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.SampleTimes;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.StackTable;

/**
 * Counted stacks that have no names yet. A stack is a {@link #thread} followed by {@code Places},
 * leaf first. One thread's own.
 */
public final class StackCounts {
  final Interner<ThreadLabel> threads = new Interner<>();
  final StackTable stacks = new StackTable();
  final LongArrayList samples = new LongArrayList();
  final LongArrayList weights = new LongArrayList();
  final LongArrayList firstPositions = new LongArrayList();
  final SampleTimes times = new SampleTimes();

  private final TimeDetail detail;
  private final long firstTime;
  private final long sliceWidth;
  private final LongIntHashMap entryBySliceAndStack = new LongIntHashMap();

  /** Counts that keep no times. */
  public StackCounts() {
    this(TimeDetail.NONE, new Recording.Times(0, 0));
  }

  public StackCounts(TimeDetail detail, Recording.Times whole) {
    this.detail = whole.last() == 0 ? TimeDetail.NONE : detail;
    firstTime = whole.first();
    sliceWidth = SampleTimes.sliceWidth(whole.last() - whole.first());
  }

  public int thread(ThreadLabel thread) {
    return threads.intern(thread);
  }

  /**
   * Counts a stack, and returns its number.
   *
   * @param position where in the input it was met. The result lists stacks in the order of their
   *     first positions, and so does not depend on how the work was shared.
   */
  public int add(int[] stack, int length, long sampleCount, long weight, long position) {
    int number = stacks.intern(stack, length);
    if (number == samples.size()) {
      samples.add(0);
      weights.add(0);
      firstPositions.add(position);
    }
    samples.buffer[number] = PairCounts.sum(samples.buffer[number], sampleCount);
    weights.buffer[number] = PairCounts.sum(weights.buffer[number], weight);
    return number;
  }

  /** Notes when what was just added happened, as precisely as was asked for. */
  public void addTime(int stack, long time, long sampleCount, long weight) {
    if (detail == TimeDetail.EXACT) {
      times.add(Math.max(0, time - firstTime), stack, sampleCount, weight);
    } else if (detail == TimeDetail.SLICES) {
      long slice = Math.max(0, time - firstTime) / sliceWidth;
      int entry = entryBySliceAndStack.getOrDefault(slice << 32 | stack, times.size());
      if (entry == times.size()) {
        entryBySliceAndStack.put(slice << 32 | stack, entry);
        times.add(slice * sliceWidth, stack, 0, 0);
      }
      times.addTo(entry, sampleCount, weight);
    }
  }
}
