package dev.footfall.internal.analysis.recording;

import dev.footfall.FootfallException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Part of a recording's time, with both ends included.
 *
 * @param relative whether the ends are billionths of the way from the first sample to the last,
 *     rather than nanoseconds on the recording's clock
 */
public record TimeRange(long start, long end, boolean relative) {
  private static final long WHOLE = 1_000_000_000;
  private static final String NUMBER = "([0-9]{1,9}(?:\\.[0-9]{0,9})?|[0-9]{10}(?:\\.[0-9]{0,9})?)";

  /**
   * Reads perf's spellings: {@code START,END} in seconds with either left out, and several such
   * separated by spaces; or {@code 10%-30%} and {@code 10%/2}, several separated by commas.
   */
  public static List<TimeRange> parse(String text) {
    List<TimeRange> ranges = new ArrayList<>();
    boolean relative = text.contains("%");
    for (String part : text.strip().split(relative ? "[,\\s]+" : "\\s+", -1)) {
      try {
        TimeRange range = relative ? parseShare(part) : parseSeconds(part);
        if (range.start > range.end || (relative && range.end > WHOLE)) {
          throw new FootfallException("'" + part + "' ends before it starts, or after 100%");
        }
        ranges.add(range);
      } catch (ArithmeticException e) {
        throw new FootfallException("'" + part + "' is too large");
      }
    }
    return List.copyOf(ranges);
  }

  public TimeRange within(Recording.Times times) {
    return relative ? new TimeRange(at(times, start), at(times, end), false) : this;
  }

  private static long at(Recording.Times times, long share) {
    return share == WHOLE
        ? times.last()
        : times.first() + Math.round((double) (times.last() - times.first()) * share / WHOLE);
  }

  private static TimeRange parseSeconds(String part) {
    Matcher ends = match(NUMBER + "?," + NUMBER + "?", part);
    return new TimeRange(
        ends.group(1) == null ? 0 : scaled(ends.group(1), 9),
        ends.group(2) == null ? Long.MAX_VALUE : scaled(ends.group(2), 9),
        false);
  }

  private static TimeRange parseShare(String part) {
    Matcher share = match(NUMBER + "%(?:-" + NUMBER + "%|/([1-9][0-9]{0,5}))?", part);
    long first = scaled(share.group(1), 7);
    if (share.group(2) != null) {
      return new TimeRange(first, scaled(share.group(2), 7), true);
    }
    long slice = share.group(3) == null ? 1 : Long.parseLong(share.group(3));
    return new TimeRange(
        Math.multiplyExact(first, slice - 1), Math.multiplyExact(first, slice), true);
  }

  private static Matcher match(String pattern, String part) {
    Matcher matcher = Pattern.compile(pattern).matcher(part);
    if (!matcher.matches()) {
      throw new FootfallException(
          "'" + part + "' is no time range; write START,END in seconds, or 10%-30%, or 10%/2");
    }
    return matcher;
  }

  private static long scaled(String number, int digits) {
    return new BigDecimal(number).movePointRight(digits).toBigInteger().longValueExact();
  }
}
