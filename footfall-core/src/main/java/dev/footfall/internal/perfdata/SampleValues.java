package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;

/** The fields of a sample that is to be written. Reusable; only sampled fields are written. */
public final class SampleValues {
  /** The fields that can be made up. Samples with others can only be copied from the kernel. */
  static final long SUPPORTED =
      SampleField.SAMPLE_ID
          | SampleField.IP
          | SampleField.ADDR
          | SampleField.PERIOD
          | SampleField.CALLCHAIN
          | SampleField.RAW
          | SampleField.BRANCH_STACK
          | SampleField.WEIGHT
          | SampleField.DATA_SRC;

  private static final int PREDICTED = 2;
  private static final int BRANCH_SIZE = Sample.BRANCH_WORDS * Long.BYTES;

  private final ByteSink callChain = new ByteSink();
  private final ByteSink branches = new ByteSink();
  private final ByteSink raw = new ByteSink();
  private CpuMode mode = CpuMode.USER;
  private long ip;
  private long dataAddress;
  private long period;
  private long weight;
  private long dataSource;

  /** Starts a new sample, with a period of 1 and nothing else. */
  public SampleValues at(CpuMode newMode, long newIp) {
    mode = newMode;
    ip = newIp;
    period = 1;
    dataAddress = 0;
    weight = 0;
    dataSource = 0;
    callChain.clear();
    branches.clear();
    raw.clear();
    return this;
  }

  public SampleValues period(long events) {
    period = events;
    return this;
  }

  public SampleValues dataAddress(long address) {
    dataAddress = address;
    return this;
  }

  public SampleValues weight(long cost) {
    weight = cost;
    return this;
  }

  public SampleValues dataSource(long source) {
    dataSource = source;
    return this;
  }

  /** Adds an address or a {@link CpuMode} marker to the call chain, innermost first. */
  public SampleValues caller(long entry) {
    callChain.u64(entry);
    return this;
  }

  /** Adds a taken branch, newest first. */
  public SampleValues branch(long from, long to, boolean mispredicted) {
    branches.u64(from).u64(to).u64(mispredicted ? Sample.MISPREDICTED : PREDICTED);
    return this;
  }

  /** Adds to a tracepoint's fields. */
  public SampleValues raw(byte[] fields) {
    raw.bytes(fields);
    return this;
  }

  CpuMode mode() {
    return mode;
  }

  long ip() {
    return ip;
  }

  long dataAddress() {
    return dataAddress;
  }

  /** Writes the fields from the period on. */
  void writeTail(EventAttr attr, ByteSink out) {
    if (attr.samples(SampleField.PERIOD)) {
      out.u64(period);
    }
    if (attr.samples(SampleField.CALLCHAIN)) {
      out.u64(callChain.size() / Long.BYTES).bytes(callChain);
    }
    if (attr.samples(SampleField.RAW)) {
      int padding = Math.floorMod(-(Integer.BYTES + raw.size()), Long.BYTES);
      out.u32(raw.size() + padding).bytes(raw).zeros(padding);
    }
    if (attr.samples(SampleField.BRANCH_STACK)) {
      out.u64(branches.size() / BRANCH_SIZE);
      if ((attr.branchSampleType() & EventAttr.BRANCH_HW_INDEX) != 0) {
        out.u64(-1); // the hardware's index is unknown
      }
      out.bytes(branches);
    }
    if (attr.samples(SampleField.WEIGHT)) {
      out.u64(weight);
    }
    if (attr.samples(SampleField.DATA_SRC)) {
      out.u64(dataSource);
    }
  }
}
