package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;

/** The kernel lets this process record nothing at all. The message says what to change. */
public final class RecordingForbiddenException extends FootfallException {
  private static final long serialVersionUID = 1L;

  RecordingForbiddenException(String message) {
    super(message);
  }
}
