package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/**
 * Addresses {@code [start, end)} show {@code object} from {@code offset} on.
 *
 * @param executable false for data, which matters to the addresses of loads
 */
public record Mapping(long start, long end, CodeObject object, long offset, boolean executable) {
  /** A size that runs past the top of the address space is cut there. */
  public static Mapping of(
      long start, long size, CodeObject object, long offset, boolean executable) {
    long end = Long.compareUnsigned(start + size, start) < 0 ? -1L : start + size;
    return new Mapping(start, end, object, offset, executable);
  }

  /** An executable mapping of an object from its first byte. */
  public static Mapping ofCode(long start, long size, CodeObject object) {
    return of(start, size, object, 0, true);
  }

  public long offsetOf(long address) {
    return address - start + offset;
  }

  public long addressOf(long objectOffset) {
    return objectOffset - offset + start;
  }

  /** The part of this mapping at the addresses of another, or null if there is none. */
  @Nullable Mapping within(Mapping other) {
    long from = Long.compareUnsigned(start, other.start) > 0 ? start : other.start;
    long to = Long.compareUnsigned(end, other.end) < 0 ? end : other.end;
    return Long.compareUnsigned(from, to) < 0
        ? new Mapping(from, to, object, offsetOf(from), executable)
        : null;
  }

  boolean mayHoldGeneratedCodeAt(long address) {
    return !executable || object.mayHoldGeneratedCode(offsetOf(address));
  }

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof Mapping that
        && that.start == start
        && that.end == end
        && that.object.equals(object)
        && that.offset == offset
        && that.executable == executable;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(start) + object.hashCode();
  }
}
