package dev.footfall.internal.elf;

/**
 * A section header. In a relocatable file, which has no addresses, a loaded section's file offset
 * stands for its address.
 */
public record Section(
    int index,
    String name,
    int type,
    long flags,
    long address,
    long offset,
    long size,
    int link,
    int info,
    long alignment) {
  public static final int PROGBITS = 1;
  public static final int SYMTAB = 2;
  public static final int STRTAB = 3;
  public static final int RELA = 4;
  public static final int NOTE = 7;
  public static final int NOBITS = 8;
  public static final int REL = 9;
  public static final int DYNSYM = 11;
  static final int SYMTAB_SHNDX = 18;
  static final int GNU_VERDEF = 0x6ffffffd;
  static final int GNU_VERNEED = 0x6ffffffe;
  static final int GNU_VERSYM = 0x6fffffff;

  public static final int ALLOC = 2;
  public static final int EXECINSTR = 4;
  static final int COMPRESSED = 0x800;

  public boolean isLoaded() {
    return (flags & ALLOC) != 0;
  }

  public boolean isExecutable() {
    return (flags & EXECINSTR) != 0;
  }

  /** False for {@code .bss}, and for the code sections of a separate debug file. */
  public boolean hasContent() {
    return type != NOBITS;
  }

  /** A section that is loaded cannot be, whatever its flags say. */
  public boolean isCompressed() {
    return !isLoaded() && ((flags & COMPRESSED) != 0 || name.startsWith(".zdebug"));
  }

  public boolean contains(long linkAddress) {
    return isLoaded() && Long.compareUnsigned(linkAddress - address, size) < 0;
  }
}
