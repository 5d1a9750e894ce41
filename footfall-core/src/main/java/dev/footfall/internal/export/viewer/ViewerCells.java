package dev.footfall.internal.export.viewer;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeLog;
import dev.footfall.internal.tables.RadixOrder;
import java.util.Arrays;
import java.util.List;

/**
 * The viewer's columns of samples. A cell is a node of the call tree in one thread at one site, and
 * has one entry for each slice of time in which it was sampled.
 */
final class ViewerCells {
  // The fields of a cell's entries, once they are grouped.
  private static final int SLICE = 0;
  private static final int SAMPLES = 1;
  private static final int WEIGHT = 2;
  private static final int FIELDS = 3;

  /** Entries are unpacked for a run of stacks at a time, in about this many words. */
  private static final int MOST_WORDS = FIELDS << 21;

  /** The mean weight of a sample. Each entry's weight is stored as its distance from the mean. */
  final long period;

  final long sliceWidth;
  final long sliceCount;
  long untimed;
  int cellCount;
  int entryCount;

  private final StackProfile profile;
  private final ByteSink cellNodes = new ByteSink();
  private final ByteSink cellThreads = new ByteSink();
  private final ByteSink cellLengths = new ByteSink();
  private final ByteSink cellBaselines = new ByteSink();
  private final ByteSink cellSites = new ByteSink();
  private final ByteSink slices = new ByteSink();
  private final ByteSink samples = new ByteSink();
  private final ByteSink residuals = new ByteSink();

  // The cell that is being summed up, by slice.
  private final long[] sliceSamples = new long[TimeLog.MAX_SLICES];
  private final long[] sliceWeights = new long[TimeLog.MAX_SLICES];
  private final long[] usedSlices = new long[TimeLog.MAX_SLICES / Long.SIZE];

  /**
   * @param nodeOfStack each stack's leaf, as the viewer numbers nodes
   * @param siteOfStack as {@link ViewerSites} numbers them
   * @param lastTime that of all the page's events, which share their slices
   * @param baseline each stack's earlier weight, or empty
   */
  ViewerCells(
      StackProfile profile,
      int[] nodeOfStack,
      int[] siteOfStack,
      long lastTime,
      List<Long> baseline) {
    this.profile = profile;
    period = profile.totalWeight() / Math.max(1, profile.totalSamples());
    int[] entriesOfStack = new int[nodeOfStack.length];
    profile.times().forEach((_, stack, _, _) -> entriesOfStack[stack]++);
    sliceWidth = TimeLog.sliceWidth(lastTime);
    sliceCount = lastTime / sliceWidth + 1;

    long[] cells = new long[nodeOfStack.length];
    Arrays.setAll(cells, stack -> (long) nodeOfStack[stack] << 32 | profile.thread(stack));
    long[] sites = new long[cells.length];
    Arrays.setAll(sites, stack -> siteOfStack[stack]);
    int[] stacks = RadixOrder.of(cells, sites, cells.length);
    long[] entries = {};
    long previousNode = 0;
    for (int i = 0, at = 0; i < stacks.length; cellCount++) {
      long cell = cells[stacks[i]];
      int site = siteOfStack[stacks[i]];
      long earlierWeight = 0;
      for (; i < stacks.length && cells[stacks[i]] == cell && siteOfStack[stacks[i]] == site; i++) {
        if (at == entries.length && entriesOfStack[stacks[i]] > 0) {
          entries = entriesFrom(i, stacks, entriesOfStack);
          at = 0;
        }
        int end = at + FIELDS * entriesOfStack[stacks[i]];
        sumUp(stacks[i], entries, at, end);
        at = end;
        earlierWeight += baseline.isEmpty() ? 0 : baseline.get(stacks[i]);
      }
      cellNodes.uleb128((cell >>> 32) - previousNode);
      cellThreads.uleb128(cell & 0xffffffffL);
      cellLengths.uleb128(writeEntries());
      cellBaselines.uleb128(earlierWeight);
      cellSites.uleb128(site);
      previousNode = cell >>> 32;
    }
  }

  /** In the order in which {@code viewer/payload.js} reads them. */
  List<ByteSink> columns() {
    return List.of(
        cellNodes, cellThreads, cellLengths, cellBaselines, slices, samples, residuals, cellSites);
  }

  static long lastTimeOf(List<StackProfile> profiles) {
    long last = 0;
    for (StackProfile profile : profiles) {
      last = Math.max(last, profile.times().extent().last());
    }
    return last;
  }

  /** The entries of some of {@code stacks}, in their order and from {@code first} on. */
  private long[] entriesFrom(int first, int[] stacks, int[] entriesOfStack) {
    int[] next = new int[stacks.length];
    Arrays.fill(next, -1);
    int size = 0;
    for (int i = first; i < stacks.length && size < MOST_WORDS; i++) {
      next[stacks[i]] = size;
      size = Math.addExact(size, FIELDS * entriesOfStack[stacks[i]]);
    }
    long[] entries = new long[size];
    int shift = Long.numberOfTrailingZeros(sliceWidth);
    profile
        .times()
        .forEach((time, stack, count, weight) -> {
          int at = next[stack];
          if (at >= 0) {
            next[stack] = at + FIELDS;
            entries[at + SLICE] = time >> shift;
            entries[at + SAMPLES] = count;
            entries[at + WEIGHT] = weight;
          }
        });
    return entries;
  }

  /** Samples from an input that has no times go into the first slice. */
  private void sumUp(int stack, long[] entries, int start, int end) {
    long untimedSamples = profile.samples(stack);
    long untimedWeight = profile.weight(stack);
    for (int at = start; at < end; at += FIELDS) {
      addToSlice((int) entries[at + SLICE], entries[at + SAMPLES], entries[at + WEIGHT]);
      untimedSamples -= entries[at + SAMPLES];
      untimedWeight -= entries[at + WEIGHT];
    }
    if (start == end || untimedSamples != 0 || untimedWeight != 0) {
      addToSlice(0, untimedSamples, untimedWeight);
      untimed += untimedWeight;
    }
  }

  private void addToSlice(int slice, long count, long weight) {
    usedSlices[slice / Long.SIZE] |= 1L << slice;
    sliceSamples[slice] += count;
    sliceWeights[slice] += weight;
  }

  /** Writes and clears what has been summed up, and returns how many entries that made. */
  private int writeEntries() {
    int firstEntry = entryCount;
    int previousSlice = 0;
    for (int word = 0; word < usedSlices.length; word++) {
      for (; usedSlices[word] != 0; usedSlices[word] &= usedSlices[word] - 1) {
        int slice = word * Long.SIZE + Long.numberOfTrailingZeros(usedSlices[word]);
        long residual = sliceWeights[slice] - sliceSamples[slice] * period;
        slices.uleb128(slice - previousSlice);
        samples.uleb128(sliceSamples[slice]);
        residuals.uleb128(residual << 1 ^ residual >> 63);
        sliceSamples[slice] = 0;
        sliceWeights[slice] = 0;
        previousSlice = slice;
        entryCount++;
      }
    }
    return entryCount - firstEntry;
  }
}
