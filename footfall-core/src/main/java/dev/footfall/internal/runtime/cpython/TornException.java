package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;

/** What was read is not what CPython keeps there: it was being changed, or has been freed. */
final class TornException extends FootfallException {
  private static final long serialVersionUID = 1;

  TornException(String what) {
    super("a Python stack was read with " + what);
  }
}
