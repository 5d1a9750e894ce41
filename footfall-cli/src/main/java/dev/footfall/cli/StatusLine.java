package dev.footfall.cli;

import dev.footfall.Printable;
import java.io.PrintStream;

/** The terminal's last line, which progress rewrites and which gives way to all other text. */
final class StatusLine {
  private static final String ERASE = "\r\033[K";

  /** A line that wraps could not be erased, so the terminal is told to cut it off. */
  private static final String NO_WRAP = "\033[?7l";

  private static final String WRAP = "\033[?7h";

  private final PrintStream terminal;
  private boolean shown;
  private boolean retired;

  StatusLine(PrintStream terminal) {
    this.terminal = terminal;
  }

  synchronized void show(String text) {
    if (!retired) {
      terminal.print(ERASE + NO_WRAP + Printable.of(text) + WRAP);
      terminal.flush();
      shown = true;
    }
  }

  /** Erases the line, and prints lasting text in its place. */
  synchronized void replaceWith(String text) {
    terminal.print(shown ? ERASE + text : text);
    terminal.flush();
    shown = false;
  }

  /** Erases the line for good. */
  synchronized void retire() {
    if (shown) {
      replaceWith("");
    }
    retired = true;
  }
}
