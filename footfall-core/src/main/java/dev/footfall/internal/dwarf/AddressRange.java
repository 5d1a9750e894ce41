package dev.footfall.internal.dwarf;

/** The link-time addresses from {@code start} up to, but without, {@code end}. */
public record AddressRange(long start, long end) {
  public boolean contains(long address) {
    return Long.compareUnsigned(address - start, end - start) < 0;
  }
}
