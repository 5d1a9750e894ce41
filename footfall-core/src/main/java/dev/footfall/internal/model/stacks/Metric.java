package dev.footfall.internal.model.stacks;

/**
 * What a profile's weights measure.
 *
 * @param event such as {@code cycles}
 * @param unit as pprof spells it: {@code count}, {@code nanoseconds} or {@code bytes}
 */
public record Metric(String event, String unit) {
  public static final String BYTES = "bytes";
  public static final String COUNT = "count";
  public static final String NANOSECONDS = "nanoseconds";
}
