package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.model.stacks.TimeLog;
import java.util.Arrays;

/** Notes when stacks were sampled, from the input's first sample and as precisely as is wanted. */
final class StackTimes {
  private final TimeLog log = new TimeLog();
  private final TimeDetail detail;
  private final long firstTime;
  private final long sliceWidth;

  // Samples come nearly in order, so those of the latest slice are summed before they are logged.
  private long slice;
  private final IntArrayList stacks = new IntArrayList();
  private final LongArrayList samplesAndWeights = new LongArrayList();

  /** By stack, its place in {@link #stacks}. That is stale unless the stack is there. */
  private int[] places = {};

  StackTimes(TimeDetail wanted, Recording.Times whole) {
    detail = whole.last() == 0 ? TimeDetail.NONE : wanted;
    firstTime = whole.first();
    sliceWidth = TimeLog.sliceWidth(whole.last() - whole.first());
  }

  void add(int stack, long time, long samples, long weight) {
    if (detail == TimeDetail.EXACT) {
      log.add(Math.max(0, time - firstTime), stack, samples, weight);
    } else if (detail == TimeDetail.SLICES) {
      addToSlice(stack, Math.max(0, time - firstTime) & -sliceWidth, samples, weight);
    }
  }

  /** With all that has been added. */
  TimeLog log() {
    long[] sums = samplesAndWeights.buffer;
    for (int i = 0; i < stacks.elementsCount; i++) {
      log.add(slice, stacks.buffer[i], sums[2 * i], sums[2 * i + 1]);
    }
    stacks.elementsCount = 0;
    samplesAndWeights.elementsCount = 0;
    return log;
  }

  private void addToSlice(int stack, long start, long samples, long weight) {
    if (start != slice) {
      log();
      slice = start;
    }
    if (stack >= places.length) {
      places = Arrays.copyOf(places, 2 * stack + 1);
    }
    int place = places[stack];
    if (place < stacks.elementsCount && stacks.buffer[place] == stack) {
      samplesAndWeights.buffer[2 * place] += samples;
      samplesAndWeights.buffer[2 * place + 1] += weight;
    } else {
      places[stack] = stacks.elementsCount;
      stacks.add(stack);
      samplesAndWeights.add(samples, weight);
    }
  }
}
