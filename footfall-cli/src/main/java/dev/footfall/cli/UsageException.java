package dev.footfall.cli;

/** The command line makes no sense, in a way that its parser could not see. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(String message) {
    super(message);
  }
}
