package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;

/** Encodes a little-endian {@code perf_event_attr}, for a recording or for the kernel. */
public final class AttrBuilder {
  /** The size in Linux 5.13. Older kernels accept it while the fields they lack are 0. */
  public static final int SIZE = 128;

  public static final long DISABLED = 1L;
  public static final long EXCLUDE_HYPERVISOR = 1L << 6;
  public static final long MMAP = 1L << 8;
  public static final long COMM = 1L << 9;
  public static final long ENABLE_ON_EXEC = 1L << 12;
  public static final long TASK = 1L << 13;
  public static final long MMAP_DATA = 1L << 17;
  public static final long EXCLUDE_CALLCHAIN_KERNEL = 1L << 21;
  public static final long EXCLUDE_CALLCHAIN_USER = 1L << 22;
  public static final long MMAP2 = 1L << 23;
  public static final long COMM_EXEC = 1L << 24;
  public static final long CONTEXT_SWITCH = 1L << 26;
  public static final long KSYMBOL = 1L << 29;
  public static final long CGROUP = 1L << 32;
  public static final long BUILD_ID = 1L << 34;

  public static final long BRANCH_USER = 1L;
  public static final long BRANCH_ANY = 1L << 3;

  private static final long WATERMARK = 1L << 14;
  private static final int PRECISION_SHIFT = 15;
  private static final long COPY_FIELDS = SampleField.REGS_USER | SampleField.STACK_USER;

  private final ByteSink attr = new ByteSink();
  private long flags;
  private long sampleType;

  public AttrBuilder(int type, long config) {
    attr.u32(type).u32(SIZE).u64(config).zeros(SIZE - attr.size());
  }

  /** Another builder that starts as this one is now. */
  public AttrBuilder copy() {
    AttrBuilder copy = new AttrBuilder(0, 0).flags(flags).samples(sampleType);
    copy.attr.clear();
    copy.attr.bytes(attr);
    return copy;
  }

  /** Adds to the flags: those of this class and of {@link EventAttr}. */
  public AttrBuilder flags(long more) {
    flags |= more;
    return set(40, flags, 8);
  }

  public AttrBuilder withoutFlags(long unwanted) {
    flags &= ~unwanted;
    return flags(0);
  }

  /** Adds to the {@link SampleField}s. */
  public AttrBuilder samples(long fields) {
    sampleType |= fields;
    return set(24, sampleType, 8);
  }

  public AttrBuilder period(long events) {
    return set(16, events, 8);
  }

  public AttrBuilder frequency(long hertz) {
    return period(hertz).flags(EventAttr.FREQ);
  }

  /** How little skid is asked for, from 0 to 3. */
  public AttrBuilder precision(int level) {
    return flags((level & 3L) << PRECISION_SHIFT);
  }

  public AttrBuilder readFormat(long format) {
    return set(32, format, 8);
  }

  /** Wakes a reader once the ring holds this much. */
  public AttrBuilder wakeUpAt(int bytes) {
    return flags(WATERMARK).set(48, bytes, 4);
  }

  /** {@code config1} and {@code config2}: for a uprobe, the address of its path and its offset. */
  public AttrBuilder extraConfig(long first, long second) {
    return set(56, first, 8).set(64, second, 8);
  }

  public AttrBuilder branches(long kinds) {
    return samples(SampleField.BRANCH_STACK).set(72, kinds, 8);
  }

  public AttrBuilder userRegisters(long mask) {
    return samples(SampleField.REGS_USER).set(80, mask, 8);
  }

  public AttrBuilder userStack(int bytes) {
    return samples(SampleField.STACK_USER).set(88, bytes, 4);
  }

  /** Has the recorder unwind copies of this size: see {@link EventAttr#isUnwound}. */
  public AttrBuilder unwound(int bytes) {
    userStack(bytes).maxStack(StoredChain.MOST_FRAMES);
    sampleType &= ~COPY_FIELDS;
    return samples(SampleField.CALLCHAIN);
  }

  /** What the kernel is asked for, which differs only for an event that is unwound. */
  public AttrBuilder forKernel() {
    return toAttr().isUnwound() ? copy().samples(COPY_FIELDS).maxStack(0) : copy();
  }

  public AttrBuilder clock(int clockId) {
    return flags(EventAttr.USE_CLOCKID).set(92, clockId, 4);
  }

  public AttrBuilder maxStack(int frames) {
    return set(108, frames, 2);
  }

  /** Sets any other field, by its offset and width in the structure. */
  public AttrBuilder set(int offset, long value, int width) {
    attr.patch(offset, value, width);
    return this;
  }

  /** The {@link #SIZE} bytes that {@code perf_event_open} and a recording both take. */
  public byte[] toArray() {
    return attr.toArray();
  }

  /** The fields as a reader will find them. */
  public EventAttr toAttr() {
    return EventAttr.read(Bytes.of("perf_event_attr", toArray()));
  }
}
