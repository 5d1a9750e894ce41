package dev.footfall.internal.capture.process;

/** Waits for the recorder's threads, whose work must not be left half done. */
public final class Threads {
  private Threads() {}

  /** An interrupt does not end the wait, and is still pending after it. */
  public static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
