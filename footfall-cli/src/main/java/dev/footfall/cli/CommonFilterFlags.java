package dev.footfall.cli;

import dev.footfall.SampleSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose samples, but for {@code --cpu}, which names a model for a trace. */
class CommonFilterFlags {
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
      description = "Only threads with these names, or whose names match these globs.")
  List<String> commands = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "RANGE",
      description = "Only a share such as 10%%-30%%, or START,END in the recording's seconds.")
  @Nullable String time;

  /** Adds what a subclass's options choose. */
  void amend(SampleSelection samples) {}

  /** Gives the selection to a reader's {@code select}, and returns the reader. */
  <R> R applyTo(Function<SampleSelection, R> select) {
    SampleSelection samples = new SampleSelection();
    pids.forEach(samples::pid);
    tids.forEach(samples::tid);
    commands.forEach(samples::comm);
    if (event != null) {
      samples.event(event);
    }
    if (time != null) {
      samples.time(time);
    }
    amend(samples);
    return UsageException.about("--time", () -> select.apply(samples));
  }
}
