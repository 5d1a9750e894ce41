package dev.footfall.internal.linux;

import dev.footfall.FootfallException;

/** A process has exited, or has replaced its program since it was opened. */
public final class ProcessGoneException extends FootfallException {
  private static final long serialVersionUID = 1L;

  ProcessGoneException(int pid) {
    super("process " + pid + ": no such process; it has exited, or the id is wrong");
  }
}
