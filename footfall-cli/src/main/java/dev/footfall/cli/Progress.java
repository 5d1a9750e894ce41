package dev.footfall.cli;

import dev.footfall.jobs.Job;
import java.time.Duration;

/**
 * Shows the stage that a job is in, once it has taken a second. Between stages it shows nothing,
 * which is what keeps it out of a recorded command's output.
 */
final class Progress implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration INTERVAL = Duration.ofMillis(200);

  private final StatusLine line;
  private final Job job;
  private final Thread thread;

  Progress(Console console, Job job) {
    this.line = console.statusLine();
    this.job = job;
    job.onIdle(this::erase);
    thread = Thread.ofPlatform().daemon().name("footfall-progress").start(this::follow);
  }

  @Override
  public void close() {
    line.retire();
    thread.interrupt();
  }

  private void follow() {
    try {
      for (Duration busy = Duration.ZERO; ; Thread.sleep(INTERVAL)) {
        busy = job.progress().isEmpty() ? Duration.ZERO : busy.plus(INTERVAL);
        if (busy.compareTo(DELAY) > 0) {
          show(busy);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void show(Duration busy) {
    job.progress()
        .ifPresent(step -> line.show("footfall: " + step + " (" + busy.toSeconds() + " s)"));
  }

  private synchronized void erase() {
    line.replaceWith("");
  }
}
