package dev.footfall.internal.flow.trace;

import dev.footfall.internal.perfdata.TimeConversion;
import org.jspecify.annotations.Nullable;

/**
 * What a trace's times are: nanoseconds on a recording's clock or, with no conversion, TSC ticks.
 *
 * @param datesCode whether the code image is on this axis. If not, the flow may be at any of its
 *     times.
 */
public record TimeBase(@Nullable TimeConversion conversion, boolean datesCode) {
  /** For a raw trace, whose generated code is dated in ticks too. */
  public static final TimeBase TICKS = new TimeBase(null, true);

  /** The moment at which the code image is in its last state. */
  private static final long LAST_MOMENT = Long.MAX_VALUE - 1;

  /** Where a time lies on the code image's axis. */
  public long momentOf(long time) {
    return datesCode ? Math.min(time, LAST_MOMENT) : LAST_MOMENT;
  }

  public boolean isNanoseconds() {
    return conversion != null;
  }

  long timeOf(long tsc) {
    return conversion == null ? tsc : conversion.nanoseconds(tsc);
  }
}
