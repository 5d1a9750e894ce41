package dev.footfall.probes;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.Foreground;
import dev.footfall.internal.facade.Session;
import dev.footfall.internal.probe.Tracer;

/**
 * Probes that are in place. They are removed when the process ends, when the session is stopped,
 * and when the JVM exits. Thread-safe. A listener may {@link #close} its own session, but cannot
 * wait for it.
 */
public final class ProbeSession implements AutoCloseable {
  private final Session<ProbeResult> session;
  private final Thread atExit;

  ProbeSession(Tracer tracer, Recorder recorder, Diagnostics diagnostics) {
    session = new Session<>(recorder, () -> run(tracer, recorder, diagnostics));
    atExit = new Thread(session::end, "footfall-probes-exit");
    Runtime.getRuntime().addShutdownHook(atExit);
    session.start();
  }

  /** The process that is being probed. */
  public long pid() {
    return session.pid();
  }

  /**
   * Waits until the process ends or the session is stopped.
   *
   * @throws FootfallException if recording failed. What a listener threw is thrown here too.
   */
  public ProbeResult await() throws InterruptedException {
    return session.await();
  }

  /** Removes the probes now, and returns as {@link #await} does. The process runs on. */
  public ProbeResult stop() {
    return session.stop();
  }

  /**
   * Waits for the end of the command, and returns its exit status, or 128 plus the signal that
   * killed it.
   *
   * @throws IllegalStateException unless it was started by {@link ProbeSet#launch(List)}
   */
  public int awaitExitStatus() throws InterruptedException {
    return session.awaitExitStatus();
  }

  /** As {@link #stop}, but a failure that has been thrown before is not thrown again. */
  @Override
  public void close() {
    session.close();
  }

  private ProbeResult run(Tracer tracer, Recorder recorder, Diagnostics diagnostics) {
    try {
      Outcome outcome = tracer.run(recorder);
      return new ProbeResult(tracer.summaries(outcome), Foreground.Result.of(outcome), diagnostics);
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
      } catch (IllegalStateException _) {
        // The JVM is exiting, and the hook is waiting for this.
      }
    }
  }
}
