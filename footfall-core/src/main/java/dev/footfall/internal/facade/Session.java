package dev.footfall.internal.facade;

import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Child;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Runs a recorder on a daemon thread, for any number of threads to wait for. Thread-safe. */
public final class Session<R> {
  private final Recorder recorder;
  private final Thread worker;
  private final CompletableFuture<R> result = new CompletableFuture<>();
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
  private volatile boolean failureTold;

  /** {@code work} runs the recorder to its end, once {@link #start} is called. */
  public Session(Recorder recorder, Supplier<R> work) {
    this.recorder = recorder;
    worker = Thread.ofPlatform().name("footfall-recorder").daemon().unstarted(() -> run(work));
  }

  public void start() {
    worker.start();
  }

  public int pid() {
    return recorder.target().pid();
  }

  public R await() throws InterruptedException {
    return outcomeOf(result);
  }

  public R stop() {
    requireOtherThread();
    end();
    try {
      return result.join();
    } catch (CompletionException e) {
      throw told(e);
    }
  }

  /** Tells a failure only once, since try-with-resources cannot suppress one in itself. */
  public void close() {
    end();
    if (result.isCompletedExceptionally() && !failureTold) {
      stop();
    }
  }

  /** Stops the recorder and, unless that is the caller, waits for it. Tells no failure. */
  public void end() {
    recorder.stopAfter(Duration.ZERO);
    if (!Thread.currentThread().equals(worker)) {
      result.handle((_, _) -> true).join();
    }
  }

  public int awaitExitStatus() throws InterruptedException {
    if (!(recorder.target() instanceof Child)) {
      throw new IllegalStateException("process " + pid() + " was attached to, not launched");
    }
    return outcomeOf(exitStatus);
  }

  private void run(Supplier<R> work) {
    complete(result, work);
    if (recorder.target() instanceof Child child) {
      complete(exitStatus, child::waitFor);
    }
  }

  private static <T> void complete(CompletableFuture<T> future, Supplier<T> work) {
    try {
      future.complete(ChangedFiles.guard(work));
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
    }
  }

  private <T> T outcomeOf(CompletableFuture<T> future) throws InterruptedException {
    requireOtherThread();
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw told(e);
    }
  }

  private void requireOtherThread() {
    if (Thread.currentThread().equals(worker)) {
      throw new IllegalStateException("a listener cannot wait for its own session; call close()");
    }
  }

  private RuntimeException told(Exception wrapper) {
    failureTold = true;
    if (wrapper.getCause() instanceof Error error) {
      throw error;
    }
    return wrapper.getCause() instanceof RuntimeException cause
        ? cause
        : new IllegalStateException(wrapper);
  }
}
