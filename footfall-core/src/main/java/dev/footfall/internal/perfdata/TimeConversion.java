package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** A TIME_CONV record: how the processor's cycle counter turns into perf's default clock. */
public record TimeConversion(int shift, long multiplier, long zero) {
  /** The type that Intel PT has in an AUXTRACE_INFO record. */
  public static final int INTEL_PT = 1;

  public static TimeConversion read(PerfRecord record) {
    Bytes body = record.body();
    return new TimeConversion((int) body.u64(0), body.u64(8), body.u64(16));
  }

  /** What the body of an AUXTRACE_INFO record says, if it is Intel PT's and has a conversion. */
  public static @Nullable TimeConversion ofTrace(Bytes body) {
    boolean usable =
        body.contains(0, 48) && body.i32(0) == INTEL_PT && body.u64(24) != 0 && body.u64(40) != 0;
    return usable ? new TimeConversion((int) body.u64(16), body.u64(24), body.u64(32)) : null;
  }

  /** In two parts, so that the product does not overflow. */
  public long nanoseconds(long cycles) {
    long low = cycles & ((1L << shift) - 1);
    return zero + (cycles >>> shift) * multiplier + ((low * multiplier) >>> shift);
  }
}
