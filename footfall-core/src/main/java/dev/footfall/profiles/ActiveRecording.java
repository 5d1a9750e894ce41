package dev.footfall.profiles;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/**
 * A recording that a {@link ProfileRecorder} has started. A daemon thread writes it until its
 * target ends, its time is up or it is stopped. Thread-safe.
 */
public final class ActiveRecording implements AutoCloseable {
  private final Recorder recorder;
  private final CompletableFuture<RecordingResult> result = new CompletableFuture<>();
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();

  ActiveRecording(Recorder recorder, Diagnostics diagnostics) {
    this.recorder = recorder;
    Thread.ofPlatform().name("footfall-recorder").daemon().start(() -> run(diagnostics));
  }

  /** The id of the recorded process. */
  public int pid() {
    return recorder.target().pid();
  }

  /**
   * Waits until the recording has ended by itself, and its file is finished.
   *
   * @throws FootfallException if it failed, as on a full disk. The file has what came before.
   */
  public RecordingResult await() throws InterruptedException {
    return outcomeOf(result);
  }

  /**
   * Ends the recording if it has not ended, and finishes its file. The target runs on.
   *
   * @throws FootfallException as {@link #await} does
   */
  public RecordingResult stop() {
    recorder.stopAfter(Duration.ZERO);
    try {
      return result.join();
    } catch (CompletionException e) {
      throw failure(e);
    }
  }

  /**
   * Waits for the end of the recorded command, and returns its exit status, or 128 plus the signal
   * that killed it.
   *
   * @throws IllegalStateException if the target was not started by {@link
   *     ProfileRecorder#recordCommand}
   */
  public int awaitExitStatus() throws InterruptedException {
    if (!(recorder.target() instanceof Child)) {
      throw new IllegalStateException("process " + pid() + " was not started by this recording");
    }
    return outcomeOf(exitStatus);
  }

  /** The same as {@link #stop}. */
  @Override
  public void close() {
    stop();
  }

  private void run(Diagnostics diagnostics) {
    complete(
        result,
        () -> {
          Outcome outcome = recorder.run();
          List<String> warnings =
              diagnostics.messages().stream().map(Diagnostics.Message::text).toList();
          return new RecordingResult(outcome.samples(), outcome.lost(), warnings);
        });
    if (recorder.target() instanceof Child child) {
      complete(exitStatus, child::waitFor);
    }
  }

  private static <T> void complete(CompletableFuture<T> future, Supplier<T> work) {
    try {
      future.complete(work.get());
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
    }
  }

  private static <T> T outcomeOf(CompletableFuture<T> future) throws InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw failure(e);
    }
  }

  /** A new exception each time, since try-with-resources cannot suppress one in itself. */
  private static RuntimeException failure(Exception wrapper) {
    return wrapper.getCause() instanceof FootfallException cause
        ? new FootfallException(String.valueOf(cause.getMessage()))
        : new IllegalStateException("the recorder failed", wrapper.getCause());
  }
}
