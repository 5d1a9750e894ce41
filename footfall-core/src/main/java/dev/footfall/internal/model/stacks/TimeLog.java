package dev.footfall.internal.model.stacks;

import java.util.Arrays;

/**
 * When stacks were sampled, as entries of (time, stack, samples, weight) in no order. Times are
 * nanoseconds, and one time and stack may have several entries. There can be about as many entries
 * as samples, so they lie in blocks that are handed on and never copied. Not thread-safe.
 */
public final class TimeLog {
  /** Receives entries. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long time, int stack, long samples, long weight);
  }

  private static final int TIME = 0;
  private static final int STACK = 1; // its number plus one, or 0 where there is no entry
  private static final int SAMPLES = 2;
  private static final int WEIGHT = 3;
  private static final int FIELDS = 4;
  private static final int BLOCK_ENTRIES = 1 << 10;

  /** A timeline has no more slices than this, and over half as many. */
  public static final int MAX_SLICES = 512;

  private long[][] blocks = new long[0][];
  private int blockCount;

  /** The number of the next entry. At a block's start, there is no room for it yet. */
  private int next;

  /** The width of a slice, a power of two so that inputs of any lengths can be merged exactly. */
  public static long sliceWidth(long duration) {
    return Long.highestOneBit(duration / MAX_SLICES) * 2 | (duration < MAX_SLICES ? 1 : 0);
  }

  /** Returns the new entry's number. */
  public int add(long time, int stack, long samples, long weight) {
    if (next % BLOCK_ENTRIES == 0) {
      next = Math.multiplyExact(blockCount, BLOCK_ENTRIES);
      append(new long[BLOCK_ENTRIES * FIELDS]);
    }
    long[] block = blocks[next / BLOCK_ENTRIES];
    int at = next % BLOCK_ENTRIES * FIELDS;
    block[at + TIME] = time;
    block[at + STACK] = stack + 1L;
    block[at + SAMPLES] = samples;
    block[at + WEIGHT] = weight;
    return next++;
  }

  /** Adds to an entry, if it has this time. Returns whether it has. */
  public boolean addTo(int entry, long time, long samples, long weight) {
    long[] block = blocks[entry / BLOCK_ENTRIES];
    int at = entry % BLOCK_ENTRIES * FIELDS;
    if (block[at + TIME] != time) {
      return false;
    }
    block[at + SAMPLES] += samples;
    block[at + WEIGHT] += weight;
    return true;
  }

  /**
   * Takes another log's entries, which leaves it empty.
   *
   * @param stackNumbers the number here of each of its stacks, or -1 to drop the stack
   */
  public void takeFrom(TimeLog other, int[] stackNumbers) {
    for (int i = 0; i < other.blockCount; i++) {
      long[] block = other.blocks[i];
      boolean isFull = block[block.length - FIELDS + STACK] != 0;
      for (int at = 0; at < block.length; at += FIELDS) {
        int stack = block[at + STACK] == 0 ? -1 : stackNumbers[(int) block[at + STACK] - 1];
        if (isFull) {
          block[at + STACK] = stack + 1L;
        } else if (stack >= 0) {
          add(block[at + TIME], stack, block[at + SAMPLES], block[at + WEIGHT]);
        }
      }
      if (isFull) {
        append(block);
      }
    }
    other.blocks = new long[0][];
    other.blockCount = 0;
    other.next = 0;
  }

  public void forEach(Visitor visitor) {
    for (int i = 0; i < blockCount; i++) {
      long[] block = blocks[i];
      for (int at = 0; at < block.length; at += FIELDS) {
        if (block[at + STACK] != 0) {
          visitor.visit(
              block[at + TIME],
              (int) block[at + STACK] - 1,
              block[at + SAMPLES],
              block[at + WEIGHT]);
        }
      }
    }
  }

  /** In order of time and then stack, with one entry for each pair of those. */
  public SampleTimes sorted() {
    SampleTimes all = new SampleTimes();
    forEach(all::add);
    return all.sorted();
  }

  private void append(long[] block) {
    if (blockCount == blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * blockCount + 1);
    }
    blocks[blockCount++] = block;
  }
}
