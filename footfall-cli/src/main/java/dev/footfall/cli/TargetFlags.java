package dev.footfall.cli;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.perfdata.FailedRun;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what is recorded and for how long, and the running of that recording. */
final class TargetFlags {
  private static final int MAX_RING_PAGES = 1 << 14;
  private static final double NANOS_PER_SECOND = 1e9;

  /**
   * A finished recording, and the status to exit with.
   *
   * @param failed whether the command ended with an error, and not because it was told to end
   */
  record Result(Outcome outcome, int exitStatus, boolean failed) {}

  @Option(
      names = {"-p", "--pid"},
      paramLabel = "PID",
      description = "Record a running process, with its threads and children.")
  @Nullable Integer pid;

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "SECONDS",
      description = "Stop after this time, such as 2.5, 300ms or 1m. A command then gets SIGTERM.")
  @Nullable String duration;

  @Option(
      names = {"-m", "--mmap-pages"},
      paramLabel = "PAGES",
      description = "The size of each CPU's ring buffer (default: by the rate of data).")
  @Nullable Integer ringPages;

  /** Checks that there is a command or a process, and not both. */
  Destination destination(String subcommand, Path file, List<String> command) {
    if (command.isEmpty() == (pid == null)) {
      throw new UsageException("give either -p PID or -- COMMAND");
    }
    if (pid != null && pid < 1) {
      throw new UsageException("-p: " + pid + " is no process id");
    }
    if (ringPages != null && (ringPages < 1 || ringPages > MAX_RING_PAGES)) {
      throw new UsageException("-m must be from 1 to " + MAX_RING_PAGES);
    }
    Duration limit = duration == null ? null : parse(duration);
    Destination destination =
        pid == null
            ? Destination.ofCommand(file, subcommand, command)
            : Destination.ofProcess(file, subcommand, pid);
    int pages = ringPages == null ? 0 : Integer.highestOneBit(2 * ringPages - 1);
    return destination.with(limit, pages);
  }

  /** Runs a recording to its end, with the signals seen to, and waits for its command. */
  static Result run(Destination destination, Supplier<Recorder> start, Console console) {
    return run(destination, start, Recorder::run, console);
  }

  /** With {@code record} in the place of {@link Recorder#run}, so that no signal cuts it short. */
  static Result run(
      Destination destination,
      Supplier<Recorder> start,
      Function<Recorder, Outcome> record,
      Console console) {
    try (Interrupts interrupts = new Interrupts()) {
      Recorder recorder = start.get();
      interrupts.direct(recorder);
      if (!(recorder.target() instanceof Child child)) {
        return new Result(record.apply(recorder), Main.DONE, false);
      }
      Outcome outcome;
      try {
        outcome = record.apply(recorder);
      } catch (RuntimeException e) {
        console.status("recording has failed; the command runs on");
        child.waitFor();
        throw e;
      }
      if (outcome.reason() != Outcome.Reason.TIME_IS_UP) {
        int status = child.waitFor();
        boolean failed = isFailure(status) && !interrupts.happened();
        if (failed) {
          FailedRun.mark(destination.file());
        }
        return new Result(outcome, status, failed);
      }
      child.signal(Signal.TERM);
      int status = child.waitFor();
      return new Result(outcome, status == Signal.TERM.exitStatus() ? Main.DONE : status, false);
    }
  }

  private static boolean isFailure(int status) {
    for (Signal request : List.of(Signal.INT, Signal.TERM, Signal.HUP, Signal.PIPE)) {
      if (status == request.exitStatus()) {
        return false;
      }
    }
    return status != Main.DONE;
  }

  private static Duration parse(String text) {
    String unit =
        text.endsWith("ms") ? "ms" : text.endsWith("s") ? "s" : text.endsWith("m") ? "m" : "";
    double seconds;
    try {
      double number =
          new BigDecimal(text.substring(0, text.length() - unit.length())).doubleValue();
      seconds = unit.equals("ms") ? number / 1000 : unit.equals("m") ? number * 60 : number;
    } catch (NumberFormatException e) {
      seconds = 0;
    }
    if (seconds <= 0) {
      throw new UsageException("--duration: '" + text + "' is not a time such as 2.5, 300ms or 1m");
    }
    return Duration.ofNanos((long) (seconds * NANOS_PER_SECOND));
  }
}
