package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/** A TIME_CONV record: how the processor's cycle counter turns into perf's default clock. */
public record TimeConversion(int shift, long multiplier, long zero) {
  public static TimeConversion read(PerfRecord record) {
    Bytes body = record.body();
    return new TimeConversion((int) body.u64(0), body.u64(8), body.u64(16));
  }

  /** In two parts, so that the product does not overflow. */
  public long nanoseconds(long cycles) {
    long low = cycles & ((1L << shift) - 1);
    return zero + (cycles >>> shift) * multiplier + ((low * multiplier) >>> shift);
  }
}
