package dev.footfall.internal.symbols;

/**
 * A named range of a binary.
 *
 * @param name as the symbol table has it, so mangled if it is C++ or Rust
 * @param address a link-time address
 */
public record Symbol(String name, long address, long size) {
  public long end() {
    return address + size;
  }

  public Symbol movedBy(long bias) {
    return new Symbol(name, address + bias, size);
  }

  public boolean contains(long linkAddress) {
    return Long.compareUnsigned(linkAddress - address, size) < 0;
  }
}
