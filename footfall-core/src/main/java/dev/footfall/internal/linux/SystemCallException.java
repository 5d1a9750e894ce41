package dev.footfall.internal.linux;

import dev.footfall.FootfallException;

/** The kernel refused a call. The message names the operation and the errno. */
public final class SystemCallException extends FootfallException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  public SystemCallException(String operation, int errno) {
    this(errno, operation + ": " + Errno.describe(errno));
  }

  private SystemCallException(int errno, String message) {
    super(message);
    this.errno = errno;
  }

  public SystemCallException withCure(String cure) {
    return new SystemCallException(errno, getMessage() + "; " + cure);
  }

  public boolean is(Errno reason) {
    return errno == reason.number();
  }
}
