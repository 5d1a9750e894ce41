package dev.footfall.internal.model.stacks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When stacks were sampled, as entries of (time, stack, samples, weight). Times are nanoseconds,
 * and one time and stack may have several entries. There can be about as many entries as samples,
 * so each is packed into a few bytes, which logs share. Only reading is thread-safe.
 */
public final class TimeLog {
  /** Receives entries. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long time, int stack, long samples, long weight);
  }

  /** A timeline has no more slices than this, and over half as many. */
  public static final int MAX_SLICES = 512;

  /** Another log's blocks, and the number here of each of their stacks, or -1. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Part(List<Block> blocks, int[] stackNumbers) {
    boolean dropsSome() {
      for (int number : stackNumbers) {
        if (number < 0) {
          return true;
        }
      }
      return false;
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable Block open;

  /** The width of a slice, a power of two so that inputs of any lengths can be merged exactly. */
  public static long sliceWidth(long duration) {
    return Long.highestOneBit(duration / MAX_SLICES) * 2 | (duration < MAX_SLICES ? 1 : 0);
  }

  public void add(long time, int stack, long samples, long weight) {
    if (open == null || open.size > Block.FULL) {
      open = new Block();
      blocks.add(open);
    }
    open.add(time, stack, samples, weight);
  }

  /**
   * Adds the entries of a log that gets no more, without copying them.
   *
   * @param stackNumbers the number here of each of its stacks, or -1 to drop the stack
   */
  public void addAll(TimeLog other, int[] stackNumbers) {
    for (Part part : other.parts) {
      int[] numbers = part.stackNumbers.clone();
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numbers[i] < 0 ? -1 : stackNumbers[numbers[i]];
      }
      parts.add(new Part(part.blocks, numbers));
    }
    if (!other.blocks.isEmpty()) {
      parts.add(new Part(other.blocks, stackNumbers));
    }
  }

  /** Visits the entries of other logs, and then its own in the order in which they were added. */
  public void forEach(Visitor visitor) {
    for (Part part : parts) {
      part.blocks.forEach(block -> new Reader(block).visitAll(part.stackNumbers, visitor));
    }
    blocks.forEach(block -> new Reader(block).visitAll(null, visitor));
  }

  /** The earliest and the latest time, which are both 0 if there is no entry. */
  public record Extent(long first, long last) {}

  public Extent extent() {
    long[] ends = {Long.MAX_VALUE, 0};
    Visitor widen =
        (time, _, _, _) -> {
          ends[0] = Math.min(ends[0], time);
          ends[1] = Math.max(ends[1], time);
        };
    for (Part part : parts) {
      boolean dropsSome = part.dropsSome();
      for (Block block : part.blocks) {
        if (dropsSome) {
          new Reader(block).visitAll(part.stackNumbers, widen);
        } else {
          block.visitEnds(widen);
        }
      }
    }
    blocks.forEach(block -> block.visitEnds(widen));
    return new Extent(Math.min(ends[0], ends[1]), ends[1]);
  }

  /** In order of time and then stack, with one entry for each pair of those. */
  public void forEachInOrder(Visitor visitor) {
    TimeSorter.forEach(this, visitor);
  }

  /**
   * Entries as variable-length numbers. Each begins with its stack and two flags, which say whether
   * the change of time follows, and whether the samples and the weight do.
   */
  private static final class Block {
    static final int NEW_TIME = 1;
    static final int NEW_AMOUNT = 2;
    static final int FLAG_BITS = 2;
    static final int LONGEST_ENTRY = 40;
    static final int FULL = (1 << 16) - LONGEST_ENTRY;

    byte[] bytes = new byte[64];
    int size;

    private long earliest = Long.MAX_VALUE;
    private long latest;
    private long lastTime;
    private long lastSamples;
    private long lastWeight;

    void add(long time, int stack, long samples, long weight) {
      if (size > bytes.length - LONGEST_ENTRY) {
        bytes = Arrays.copyOf(bytes, 2 * bytes.length);
      }
      long change = time - lastTime;
      boolean isNewAmount = samples != lastSamples || weight != lastWeight;
      put(
          (long) stack << FLAG_BITS
              | (change != 0 ? NEW_TIME : 0)
              | (isNewAmount ? NEW_AMOUNT : 0));
      if (change != 0) {
        put(change << 1 ^ change >> 63);
      }
      if (isNewAmount) {
        put(samples);
        put(weight);
      }
      earliest = time < earliest ? time : earliest;
      latest = time > latest ? time : latest;
      lastTime = time;
      lastSamples = samples;
      lastWeight = weight;
    }

    void visitEnds(Visitor visitor) {
      visitor.visit(earliest, 0, 0, 0);
      visitor.visit(latest, 0, 0, 0);
    }

    private void put(long value) {
      int at = size;
      for (; (value & ~0x7fL) != 0; value >>>= 7) {
        bytes[at++] = (byte) (value | 0x80);
      }
      bytes[at] = (byte) value;
      size = at + 1;
    }
  }

  private static final class Reader {
    private final byte[] bytes;
    private final int size;
    private int at;

    Reader(Block block) {
      bytes = block.bytes;
      size = block.size;
    }

    void visitAll(int @Nullable [] stackNumbers, Visitor visitor) {
      long time = 0;
      long samples = 0;
      long weight = 0;
      while (at < size) {
        long head = next();
        if ((head & Block.NEW_TIME) != 0) {
          long change = next();
          time += change >>> 1 ^ -(change & 1);
        }
        if ((head & Block.NEW_AMOUNT) != 0) {
          samples = next();
          weight = next();
        }
        int stack = (int) (head >>> Block.FLAG_BITS);
        stack = stackNumbers == null ? stack : stackNumbers[stack];
        if (stack >= 0) {
          visitor.visit(time, stack, samples, weight);
        }
      }
    }

    private long next() {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        byte part = bytes[at++];
        value |= (part & 0x7fL) << shift;
        if (part >= 0) {
          return value;
        }
      }
    }
  }
}
