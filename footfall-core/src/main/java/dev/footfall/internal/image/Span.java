package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/**
 * An answer of the {@link CodeImage}, with the addresses {@code [start, end)} and times {@code
 * [from, until)} for which it is sure to hold, so that callers can cache it. The bounds may be
 * narrower than they need be: the neighbouring span can have the same mapping.
 *
 * @param mapping null where nothing is mapped
 */
public record Span(@Nullable Mapping mapping, long start, long end, long from, long until) {
  public boolean holds(long time, long address) {
    return time >= from && time < until && Long.compareUnsigned(address - start, end - start) < 0;
  }
}
