package dev.footfall.internal.demangle;

/** Abandons a name that is malformed or over budget. It never leaves this package. */
final class Undecodable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Undecodable() {
    super(null, null, false, false);
  }

  static void unless(boolean valid) {
    if (!valid) {
      throw new Undecodable();
    }
  }
}
