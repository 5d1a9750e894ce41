package dev.footfall.profiles;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.Foreground;
import dev.footfall.internal.output.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** What a finished recording came to. Its file is read with {@link Profile#read}. Thread-safe. */
public final class RecordingResult {
  private final Path file;
  private final List<String> target;
  private final Foreground.Result end;
  private final CallContext context;

  RecordingResult(Path file, List<String> target, Foreground.Result end, CallContext context) {
    this.file = file;
    this.target = target;
    this.end = end;
    this.context = context;
  }

  /** The recording, or the last of its {@link #files}. It is {@code -} for standard output. */
  public Path file() {
    return files().isEmpty() ? file : files().getLast();
  }

  /**
   * The files that the recording has left, oldest first: several after {@link
   * ProfileRecorder#switchOutput(java.time.Duration)}, and none for standard output.
   */
  public List<Path> files() {
    return end.outcome().files();
  }

  /** How many samples were written, also to files that have since been removed. */
  public long samples() {
    return end.outcome().samples();
  }

  /** How many were dropped, because they came faster than they could be written. */
  public long lost() {
    return end.outcome().lost();
  }

  /** What was lost or left out, and the cure, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * The exit status of a command that {@code run} started, or 128 plus the signal that killed it.
   * It is 0 if the command ended on the SIGTERM that follows the duration, and empty for any other
   * recording.
   */
  public OptionalInt exitStatus() {
    return end.exitStatus();
  }

  /**
   * Where a report on this run should go instead of {@code wanted}. If the command failed, a file
   * that is there may be the last good report, so the answer is {@code failed-NAME} beside it. A
   * failure is added to the warnings.
   */
  public Path placeForReport(Path wanted) {
    requireNonNull(wanted);
    if (!end.failed()) {
      return wanted;
    }
    String failure = "the command failed with status " + end.exitStatus().orElseThrow();
    if (wanted.toString().equals("-") || !OutputFile.replacesContent(wanted)) {
      context.diagnostics().note(failure);
      return wanted;
    }
    context.diagnostics().warn(failure + ", so " + wanted + " is left as it was");
    return Output.ofFailedRun(wanted);
  }

  /** How many samples it has, for people. */
  @Override
  public String toString() {
    return Text.count(samples(), "sample");
  }

  String target() {
    return target.getFirst();
  }

  String targetWithArguments() {
    return String.join(" ", target);
  }
}
