package dev.footfall;

/** The kernel lets this process record nothing at all. The message says what to change. */
public final class RecordingForbiddenException extends FootfallException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with a message that is fit to show to a user. */
  public RecordingForbiddenException(String message) {
    super(message);
  }
}
