package dev.footfall.internal.analysis.imported;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * What a JFR recording says of its sampling intervals. Each is in nanoseconds, by when it was set.
 */
final class JfrSettings {
  private static final Pattern PERIOD = Pattern.compile("([0-9]{1,9}) *(ns|us|ms|s)");

  // async-profiler writes an interval of 0 for its defaults.
  private static final long DEFAULT_CPU_INTERVAL = 10_000_000;
  private static final long DEFAULT_WALL_INTERVAL = 50_000_000;

  private static final Set<String> CLOCKS =
      Set.of("", "cpu", "itimer", "ctimer", "cpu-clock", "task-clock", "wall");

  /** The JDK's, by the id of an event type. */
  private final Map<Long, TreeMap<Long, Long>> periods = new HashMap<>();

  /** async-profiler's, which do not change within a recording. */
  private final Map<String, String> options = new HashMap<>();

  void add(RecordedEvent setting, long time) {
    String name = setting.getString("name");
    String value = Objects.requireNonNullElse(setting.getString("value"), "");
    Matcher period = PERIOD.matcher(value);
    if ("period".equals(name) && period.matches()) {
      long unit =
          switch (period.group(2)) {
            case "s" -> 1_000_000_000;
            case "ms" -> 1_000_000;
            case "us" -> 1_000;
            default -> 1;
          };
      periods
          .computeIfAbsent(setting.getLong("id"), _ -> new TreeMap<>())
          .put(time, Math.max(1, Long.parseLong(period.group(1)) * unit));
    } else if (name != null) {
      options.put(name, value);
    }
  }

  boolean isAsyncProfiler() {
    return options.containsKey("cstack") || options.containsKey("engine");
  }

  /** Whether async-profiler's execution samples are of waiting threads too. */
  boolean samplesWallClock() {
    return "wall".equals(options.get("event")) || "wall".equals(options.get("engine"));
  }

  /** What async-profiler sampled in place of time, such as {@code cache-misses}, or null. */
  @Nullable String countedEvent() {
    String event = options.getOrDefault("event", "");
    return isAsyncProfiler() && !CLOCKS.contains(event) ? event : null;
  }

  /** Empty if the recording does not tell, or the samples are not of time. */
  NavigableMap<Long, Long> cpuIntervals(long typeId) {
    if (!isAsyncProfiler()) {
      return periods.getOrDefault(typeId, new TreeMap<>());
    }
    return countedEvent() == null
        ? new TreeMap<>(Map.of(0L, option("interval", DEFAULT_CPU_INTERVAL)))
        : new TreeMap<>();
  }

  NavigableMap<Long, Long> wallIntervals() {
    long usual =
        samplesWallClock() ? option("interval", DEFAULT_WALL_INTERVAL) : DEFAULT_WALL_INTERVAL;
    return new TreeMap<>(Map.of(0L, option("wall", usual)));
  }

  private long option(String name, long usual) {
    String value = options.getOrDefault(name, "");
    return value.matches("[1-9][0-9]{0,14}") ? Long.parseLong(value) : usual;
  }
}
