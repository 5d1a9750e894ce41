package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.bytes.Bytes;

/** An argument of a print format. Its value is a {@code Long} or a {@code String}. */
@FunctionalInterface
interface PrintArgument {
  /** The format needs something that only the kernel knows, or is no C at all. */
  final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unsupported() {
      super(null, null, false, false);
    }
  }

  Object value(Bytes raw);

  default long number(Bytes raw) {
    if (value(raw) instanceof Long number) {
      return number;
    }
    throw new Unsupported();
  }
}
