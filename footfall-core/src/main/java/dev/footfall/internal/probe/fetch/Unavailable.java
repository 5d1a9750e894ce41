package dev.footfall.internal.probe.fetch;

/** An argument has no value at one site. The message continues a sentence about the argument. */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unavailable(String reason) {
    super(reason, null, false, false);
  }
}
