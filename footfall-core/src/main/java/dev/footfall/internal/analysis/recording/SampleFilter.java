package dev.footfall.internal.analysis.recording;

import dev.footfall.FootfallException;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which samples count. An empty set or list lets all through.
 *
 * @param event null for the first event that has samples
 */
public record SampleFilter(
    @Nullable String event,
    Set<Integer> pids,
    Set<Integer> tids,
    Set<String> commands,
    List<TimeRange> times) {
  public static final SampleFilter ALL =
      new SampleFilter(null, Set.of(), Set.of(), Set.of(), List.of());

  /** The kernel keeps this many bytes of a thread's name. */
  private static final int COMMAND_LENGTH = 15;

  public boolean accepts(ThreadLabel thread) {
    return (pids.isEmpty() || pids.contains(thread.pid()))
        && (tids.isEmpty() || tids.contains(thread.tid()))
        && (commands.isEmpty() || acceptsCommand(thread.command()));
  }

  /** The test of a sample's time alone, for one recording. */
  public Predicate<Sample> timeTest(Recording recording) {
    if (times.isEmpty()) {
      return _ -> true;
    }
    LongPredicate inTime = timeTest(recording.name(), recording.times());
    return sample -> inTime.test(sample.time());
  }

  /** The test of a time, for an input whose samples span {@code whole}. */
  public LongPredicate timeTest(String input, Recording.Times whole) {
    if (!times.isEmpty() && whole.last() == 0) {
      throw new FootfallException(input + ": its samples have no times, so --time cannot apply");
    }
    TimeRange[] ranges = times.stream().map(range -> range.within(whole)).toArray(TimeRange[]::new);
    return time -> {
      for (TimeRange range : ranges) {
        if (time >= range.start() && time <= range.end()) {
          return true;
        }
      }
      return ranges.length == 0;
    };
  }

  public SampleFilter withEvent(@Nullable String name) {
    return new SampleFilter(name, pids, tids, commands, times);
  }

  private boolean acceptsCommand(String recorded) {
    return commands.contains(recorded)
        || (recorded.length() == COMMAND_LENGTH
            && commands.stream().anyMatch(name -> name.startsWith(recorded)));
  }
}
