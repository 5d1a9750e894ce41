package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.nio.ByteOrder;

/**
 * The fields of {@code perf_event_attr} that decide how records are laid out and what they mean.
 *
 * @param samplePeriod a frequency if {@link #FREQ} is set
 * @param flags the bit fields, numbered as on a little-endian machine
 * @param maxStack the most frames in a call chain; 0 if that was left to the kernel's setting
 */
public record EventAttr(
    int type,
    long config,
    long samplePeriod,
    long sampleType,
    long readFormat,
    long flags,
    long branchSampleType,
    long userRegisterMask,
    int userStackSize,
    int clockId,
    long interruptRegisterMask,
    int maxStack) {
  public static final int TYPE_HARDWARE = 0;
  public static final int TYPE_SOFTWARE = 1;
  public static final int TYPE_TRACEPOINT = 2;

  public static final long INHERIT = 1L << 1;
  public static final long EXCLUDE_USER = 1L << 4;
  public static final long EXCLUDE_KERNEL = 1L << 5;
  public static final long FREQ = 1L << 10;
  public static final long SAMPLE_ID_ALL = 1L << 18;
  public static final long USE_CLOCKID = 1L << 25;

  public static final long READ_TIME_ENABLED = 1L;
  public static final long READ_TIME_RUNNING = 1L << 1;
  public static final long READ_ID = 1L << 2;
  public static final long READ_GROUP = 1L << 3;
  public static final long READ_LOST = 1L << 4;

  public static final long BRANCH_CALL_STACK = 1L << 11;
  public static final long BRANCH_HW_INDEX = 1L << 17;
  public static final long BRANCH_COUNTERS = 1L << 19;

  /** The size of the first version. Later ones add fields at the end. */
  static final int MINIMUM_SIZE = 64;

  static EventAttr read(Bytes attr) {
    long flags = attr.u64(40);
    return new EventAttr(
        attr.i32(0),
        attr.u64(8),
        attr.u64(16),
        attr.u64(24),
        attr.u64(32),
        // Big-endian compilers allocate bit fields from the top.
        attr.order().equals(ByteOrder.BIG_ENDIAN) ? Long.reverse(flags) : flags,
        attr.contains(72, 8) ? attr.u64(72) : 0,
        attr.contains(80, 8) ? attr.u64(80) : 0,
        attr.contains(88, 4) ? attr.i32(88) : 0,
        attr.contains(92, 4) ? attr.i32(92) : 0,
        attr.contains(96, 8) ? attr.u64(96) : 0,
        attr.contains(108, 2) ? attr.u16(108) : 0);
  }

  /** Whether samples have any of these {@link SampleField}s. */
  public boolean samples(long fields) {
    return (sampleType & fields) != 0;
  }

  /**
   * Whether the recorder has replaced each copy of the stack with the {@link StoredChain} that it
   * found there. Such an event gives a size for copies, and does not sample them.
   */
  public boolean isUnwound() {
    return userStackSize != 0
        && !samples(SampleField.STACK_USER)
        && maxStack == StoredChain.MOST_FRAMES;
  }

  public boolean has(long flag) {
    return (flags & flag) != 0;
  }

  public boolean reads(long format) {
    return (readFormat & format) != 0;
  }
}
