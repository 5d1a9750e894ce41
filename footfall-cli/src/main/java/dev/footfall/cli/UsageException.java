package dev.footfall.cli;

import java.util.function.Supplier;

/** The command line makes no sense, in a way that its parser could not see. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(String message) {
    super(message);
  }

  /** Hands an option's value to the library, whose refusal of it is then a wrong usage. */
  static <R> R about(String option, Supplier<R> use) {
    try {
      return use.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(option + ": " + e.getMessage());
    }
  }
}
