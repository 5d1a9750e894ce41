package dev.footfall.cli;

import dev.footfall.SampleSelection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options that choose samples, but for {@code --cpu}, which names a model for a trace. */
class CommonFilterFlags extends FlagGroup {
  final Flag<@Nullable String> event =
      option("-e", "--event")
          .label("NAME")
          .help("Only this event. Without it, a profile is of the first that has samples.")
          .value(String.class);

  final List<Integer> pids =
      option("--pid")
          .label("PID")
          .splitAtCommas()
          .help("Only these processes.")
          .list(Integer.class);

  final List<Integer> tids =
      option("--tid").label("TID").splitAtCommas().help("Only these threads.").list(Integer.class);

  final List<String> commands =
      option("--comm", "--comms")
          .label("NAME")
          .splitAtCommas()
          .help("Only threads with these names, or whose names match these globs.")
          .list(String.class);

  final Flag<@Nullable String> time =
      option("--time")
          .label("RANGE")
          .help("Only a share such as 10%-30%, or START,END in the recording's seconds.")
          .value(String.class);

  /** Adds what a subclass's options choose. */
  void amend(SampleSelection samples) {}

  /** Gives the selection to a reader's {@code select}, and returns the reader. */
  <R> R applyTo(Function<SampleSelection, R> select) {
    SampleSelection samples = new SampleSelection();
    pids.forEach(samples::pid);
    tids.forEach(samples::tid);
    commands.forEach(samples::comm);
    if (event.get() != null) {
      samples.event(event.get());
    }
    if (time.get() != null) {
      samples.time(time.get());
    }
    amend(samples);
    return UsageException.about("--time", () -> select.apply(samples));
  }
}
