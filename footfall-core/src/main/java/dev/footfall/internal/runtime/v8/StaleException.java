package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;

/** An object is not what its pointer promised, because the collector has moved or freed it. */
final class StaleException extends FootfallException {
  private static final long serialVersionUID = 1;

  StaleException() {
    super("V8 changed its heap while it was read");
  }

  /** It is thrown for ordinary samples, and always caught. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
