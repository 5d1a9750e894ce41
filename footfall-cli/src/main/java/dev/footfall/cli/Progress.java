package dev.footfall.cli;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import java.time.Duration;

/**
 * Shows the stage that a job is in, once it has taken a second. Between stages it shows nothing,
 * which is what keeps it out of a recorded command's output.
 */
final class Progress implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration INTERVAL = Duration.ofMillis(200);

  private final StatusLine line;
  private final Diagnostics diagnostics;
  private final Thread thread;

  Progress(Console console, Diagnostics diagnostics) {
    this.line = console.statusLine();
    this.diagnostics = diagnostics;
    diagnostics.whenIdle(this::erase);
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
        busy = diagnostics.stage() == null ? Duration.ZERO : busy.plus(INTERVAL);
        if (busy.compareTo(DELAY) > 0) {
          show(busy);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void show(Duration busy) {
    Stage stage = diagnostics.stage();
    if (stage != null) {
      line.show("footfall: " + stage.describe() + " (" + busy.toSeconds() + " s)");
    }
  }

  private synchronized void erase() {
    line.replaceWith("");
  }
}
