package dev.footfall.internal.facade;

import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.perfdata.FailedRun;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a recording on this thread, while this process stands in for the recorded command. */
public final class Foreground {
  /**
   * A finished recording.
   *
   * @param exitStatus that of its command; empty for a process that was attached to
   * @param failed whether the command ended with an error, and not because it was told to end
   */
  public record Result(Outcome outcome, OptionalInt exitStatus, boolean failed) {
    /** For a recording that has not waited for any command. */
    public static Result of(Outcome outcome) {
      return new Result(outcome, OptionalInt.empty(), false);
    }
  }

  private Foreground() {}

  /** Runs {@code record} to its end, which no signal cuts short, and waits for the command. */
  public static Result run(
      Destination destination,
      Function<Caller, Recorder> start,
      Function<Recorder, Outcome> record,
      CallContext context) {
    // A command inherits how signals stood before we took them over.
    Caller caller = Caller.ofCommandLine();
    try (Interrupts interrupts = new Interrupts()) {
      Recorder recorder = ChangedFiles.guard(() -> start.apply(caller));
      interrupts.direct(recorder);
      Supplier<Outcome> recording = () -> ChangedFiles.guard(() -> record.apply(recorder));
      if (!(recorder.target() instanceof Child child)) {
        return Result.of(recording.get());
      }
      Outcome outcome;
      try {
        outcome = recording.get();
      } catch (RuntimeException e) {
        context.notice("recording has failed; the command runs on");
        child.waitFor();
        throw e;
      }
      if (outcome.reason() != Outcome.Reason.TIME_IS_UP) {
        int status = child.waitFor();
        boolean failed = isFailure(status) && !interrupts.happened();
        if (failed && destination.isOneFile()) {
          FailedRun.mark(destination.file());
        }
        return new Result(outcome, OptionalInt.of(status), failed);
      }
      child.signal(Signal.TERM);
      int status = child.waitFor();
      return new Result(
          outcome, OptionalInt.of(status == Signal.TERM.exitStatus() ? 0 : status), false);
    }
  }

  private static boolean isFailure(int status) {
    for (Signal request : List.of(Signal.INT, Signal.TERM, Signal.HUP, Signal.PIPE)) {
      if (status == request.exitStatus()) {
        return false;
      }
    }
    return status != 0;
  }
}
