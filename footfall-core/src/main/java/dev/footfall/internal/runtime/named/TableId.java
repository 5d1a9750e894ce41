package dev.footfall.internal.runtime.named;

/**
 * Tells one runtime's named frames from another's.
 *
 * @param number from 1 to 255. Recordings hold it, so it never changes.
 * @param path what is shown in the place of the frames' binary
 */
public record TableId(int number, String path) {
  /** No process of x86-64 or AArch64 has code at an address with these top bits. */
  private static final long MADE_UP = 0x0f4aL << 48;

  static final long SIZE = 1L << Integer.SIZE;

  /** The address of the first frame. The others follow, one byte each. */
  long start() {
    return MADE_UP + number * SIZE;
  }
}
