package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose samples. */
final class FilterFlags {
  @Option(
      names = {"-e", "--event"},
      paramLabel = "NAME",
      description = "Only this event. Without it, a profile is of the first that has samples.")
  @Nullable String event;

  @Option(names = "--pid", split = ",", paramLabel = "PID", description = "Only these processes.")
  List<Integer> pids = new ArrayList<>();

  @Option(names = "--tid", split = ",", paramLabel = "TID", description = "Only these threads.")
  List<Integer> tids = new ArrayList<>();

  @Option(
      names = {"--comm", "--comms"},
      split = ",",
      paramLabel = "NAME",
      description = "Only threads with these names.")
  List<String> commands = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "RANGE",
      description = "Only a share such as 10%%-30%%, or START,END in the recording's seconds.")
  @Nullable String time;

  SampleFilter filter() {
    try {
      List<TimeRange> times = time == null ? List.of() : TimeRange.parse(time);
      return new SampleFilter(
          event, Set.copyOf(pids), Set.copyOf(tids), Set.copyOf(commands), times);
    } catch (FootfallException e) {
      throw new UsageException("--time: " + e.getMessage());
    }
  }
}
