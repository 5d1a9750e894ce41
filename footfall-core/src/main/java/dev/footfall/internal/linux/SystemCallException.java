package dev.footfall.internal.linux;

import dev.footfall.FootfallException;

/** The kernel refused a call. The message names the operation and the errno. */
public final class SystemCallException extends FootfallException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  public SystemCallException(String operation, int errno) {
    this(operation, errno, "");
  }

  SystemCallException(String operation, int errno, String cure) {
    super(operation + ": " + Errno.describe(errno) + (cure.isEmpty() ? "" : "; " + cure));
    this.errno = errno;
  }

  public boolean is(Errno reason) {
    return errno == reason.number();
  }
}
