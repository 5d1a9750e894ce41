package dev.footfall.internal.runtime;

import dev.footfall.FootfallException;

/** A runtime had not yet built, was changing, or has moved or freed what was being read. */
public final class StaleException extends FootfallException {
  private static final long serialVersionUID = 1L;

  public StaleException(String message) {
    super(message);
  }

  /** It is thrown for ordinary samples. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
