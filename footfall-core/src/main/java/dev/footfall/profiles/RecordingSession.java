package dev.footfall.profiles;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.facade.Session;
import java.util.function.Supplier;

/**
 * A recording that a {@link ProfileRecorder} has started. A daemon thread writes it until its
 * target ends, its time is up or it is stopped. Thread-safe.
 */
public final class RecordingSession implements AutoCloseable {
  private final Session<RecordingResult> session;

  RecordingSession(Recorder recorder, Supplier<RecordingResult> work) {
    session = new Session<>(recorder, work);
    session.start();
  }

  /** The process that is being recorded, or the first of several. */
  public long pid() {
    return session.pid();
  }

  /**
   * Waits until the recording has ended, and its file is finished.
   *
   * @throws FootfallException if it failed, as on a full disk. The file has what came before.
   */
  public RecordingResult await() throws InterruptedException {
    return session.await();
  }

  /** Ends the recording now, and returns as {@link #await} does. The target runs on. */
  public RecordingResult stop() {
    return session.stop();
  }

  /**
   * Waits for the end of the command, and returns its exit status, or 128 plus the signal that
   * killed it.
   *
   * @throws IllegalStateException unless it was started by {@link ProfileRecorder#launch}
   */
  public int awaitExitStatus() throws InterruptedException {
    return session.awaitExitStatus();
  }

  /** As {@link #stop}, but a failure that has been thrown before is not thrown again. */
  @Override
  public void close() {
    session.close();
  }
}
