package dev.footfall.internal.runtime.hotspot;

import dev.footfall.FootfallException;

/** The JVM had not yet built, or has already freed, what was being read. */
public final class StaleException extends FootfallException {
  private static final long serialVersionUID = 1L;

  StaleException(String message) {
    super(message);
  }
}
