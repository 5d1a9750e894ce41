package dev.footfall.probes;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.probe.Tracer;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Probes that are in place. They are removed when the process ends, when the session is stopped,
 * and when the JVM exits. Thread-safe, but a listener must not wait for its own session.
 */
public final class ProbeSession implements AutoCloseable {
  private final Tracer tracer;
  private final Recorder recorder;
  private final Diagnostics diagnostics;
  private final CompletableFuture<ProbeResult> result = new CompletableFuture<>();
  private final Thread atExit = new Thread(this::close, "footfall-probes-exit");

  private ProbeSession(Tracer tracer, Recorder recorder, Diagnostics diagnostics) {
    this.tracer = tracer;
    this.recorder = recorder;
    this.diagnostics = diagnostics;
  }

  static ProbeSession run(Tracer tracer, Recorder recorder, Diagnostics diagnostics) {
    ProbeSession session = new ProbeSession(tracer, recorder, diagnostics);
    Runtime.getRuntime().addShutdownHook(session.atExit);
    Thread.ofPlatform().daemon().name("footfall-probes").start(session::record);
    return session;
  }

  /** The process that is being probed. */
  public int pid() {
    return recorder.target().pid();
  }

  /**
   * Waits until the process ends or the session is stopped.
   *
   * @throws FootfallException if recording failed. What a listener threw is thrown here too.
   */
  public ProbeResult await() {
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Removes the probes now, and returns as {@link #await} does. The process runs on. */
  public ProbeResult stop() {
    recorder.stopAfter(Duration.ZERO);
    return await();
  }

  /** As {@link #stop}, but tells neither the result nor a failure. */
  @Override
  public void close() {
    recorder.stopAfter(Duration.ZERO);
    result.handle((_, _) -> true).join();
  }

  private void record() {
    try {
      result.complete(recordToEnd());
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException _) {
      return; // The JVM is exiting.
    }
    if (recorder.target() instanceof Child child) {
      child.waitFor();
    }
  }

  private ProbeResult recordToEnd() {
    Outcome outcome = tracer.run(recorder);
    OptionalInt status =
        outcome.reason() == Outcome.Reason.TARGET_ENDED && recorder.target() instanceof Child child
            ? OptionalInt.of(child.waitFor())
            : OptionalInt.empty();
    return new ProbeResult(tracer.summaries(outcome), outcome.lost(), status, diagnostics);
  }
}
