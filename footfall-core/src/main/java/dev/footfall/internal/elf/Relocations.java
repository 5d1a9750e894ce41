package dev.footfall.internal.elf;

import dev.footfall.internal.bytes.Bytes;

/** The entries of a REL or RELA section, read in place by index. */
public final class Relocations {
  private final Bytes entries;
  private final int wordSize;
  private final boolean hasAddends;
  private final long entrySize;

  Relocations(Bytes entries, int wordSize, boolean hasAddends) {
    this.entries = entries;
    this.wordSize = wordSize;
    this.hasAddends = hasAddends;
    this.entrySize = (hasAddends ? 3L : 2L) * wordSize;
  }

  public int size() {
    return (int) Math.min(entries.size() / entrySize, Integer.MAX_VALUE);
  }

  /** The link-time address that is patched, or in a relocatable file its offset in the section. */
  public long address(int index) {
    return word(index, 0);
  }

  public int type(int index) {
    long info = word(index, 1);
    return (int) (wordSize == Long.BYTES ? info : info & 0xff);
  }

  /** An index into the symbol table that the section links to; 0 for none. */
  public int symbol(int index) {
    return (int) (word(index, 1) >>> (wordSize == Long.BYTES ? Integer.SIZE : Byte.SIZE));
  }

  /** Always 0 in a REL section, whose addends lie in the patched words. */
  public long addend(int index) {
    long addend = hasAddends ? word(index, 2) : 0;
    return wordSize == Long.BYTES ? addend : (int) addend;
  }

  private long word(int index, int field) {
    long offset = index * entrySize + (long) field * wordSize;
    return wordSize == Long.BYTES ? entries.u64(offset) : entries.u32(offset);
  }
}
