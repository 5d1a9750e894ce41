package dev.footfall.internal.elf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.StringTable;
import org.jspecify.annotations.Nullable;

/** The entries of {@code .symtab} or {@code .dynsym}, read in place by index. Thread-safe. */
public final class SymbolTable {
  public static final int NO_TYPE = 0;
  public static final int OBJECT = 1;
  public static final int FUNCTION = 2;
  public static final int INDIRECT_FUNCTION = 10;

  public static final int LOCAL = 0;
  public static final int GLOBAL = 1;
  public static final int WEAK = 2;

  private static final int FIRST_RESERVED_SECTION = 0xff00;

  private final ElfFile file;
  private final Bytes entries;
  private final Bytes names;
  private final StringTable strings;
  private final Bytes wideSectionIndexes;
  private final boolean dynamic;
  private final boolean is64Bit;
  private final long entrySize;
  private final int infoOffset;
  private @Nullable SymbolVersions versions;

  SymbolTable(ElfFile file, Bytes entries, Bytes names, boolean dynamic) {
    this.file = file;
    this.entries = entries;
    this.names = names;
    strings = new StringTable(names);
    this.dynamic = dynamic;
    is64Bit = file.addressSize() == Long.BYTES;
    entrySize = is64Bit ? 24 : 16;
    infoOffset = is64Bit ? 4 : 12;
    if (names.size() > 0 && names.u8(names.size() - 1) != 0) {
      throw names.malformed(names.size() - 1, "the last symbol name has no end");
    }
    Section wide = dynamic ? null : file.sectionOfType(Section.SYMTAB_SHNDX);
    wideSectionIndexes = wide == null ? Bytes.EMPTY : file.content(wide);
  }

  public ElfFile file() {
    return file;
  }

  public int count() {
    return (int) Math.min(entries.size() / entrySize, Integer.MAX_VALUE);
  }

  public String name(int index) {
    return strings.at(entries.u32(index * entrySize));
  }

  /** Whether the name is {@code utf8}. This is much cheaper than reading it. */
  public boolean isNamed(int index, byte[] utf8) {
    long start = entries.u32(index * entrySize);
    for (int i = 0; i < utf8.length; i++) {
      if (names.u8(start + i) != (utf8[i] & 0xff) || utf8[i] == 0) {
        return false;
      }
    }
    return names.u8(start + utf8.length) == 0;
  }

  /** The first byte of the name, 0 if it is empty. Where this succeeds, so does {@link #name}. */
  public int initial(int index) {
    return names.u8(entries.u32(index * entrySize));
  }

  /** Where this succeeds, so does {@link #name}. It touches no name, which may be on disk still. */
  public boolean hasName(int index) {
    long offset = entries.u32(index * entrySize);
    return offset != 0 && (names.contains(offset, 1) || initial(index) != 0);
  }

  /** The raw value. It is odd for a Thumb function, and within its section in an object file. */
  public long value(int index) {
    return is64Bit ? entries.u64(index * entrySize + 8) : entries.u32(index * entrySize + 4);
  }

  public long size(int index) {
    return is64Bit ? entries.u64(index * entrySize + 16) : entries.u32(index * entrySize + 8);
  }

  public int type(int index) {
    return entries.u8(index * entrySize + infoOffset) & 0xf;
  }

  public int binding(int index) {
    return entries.u8(index * entrySize + infoOffset) >>> 4;
  }

  /** False if the symbol is undefined, absolute or common. */
  public boolean isDefined(int index) {
    int number = sectionNumber(index);
    return number == Headers.ESCAPE || (number != 0 && number < FIRST_RESERVED_SECTION);
  }

  private int sectionNumber(int index) {
    return entries.u16(index * entrySize + infoOffset + 2);
  }

  /** The section that defines the symbol; null if it is undefined, absolute or common. */
  public @Nullable Section section(int index) {
    int number = sectionNumber(index);
    if (number == Headers.ESCAPE) {
      number = wideSectionIndexes.i32((long) index * Integer.BYTES);
    } else if (number >= FIRST_RESERVED_SECTION) {
      return null;
    }
    return number > 0 && number < file.sections().size() ? file.sections().get(number) : null;
  }

  /** The version that a dynamic symbol defines or needs, or null if it has none. */
  public synchronized @Nullable SymbolVersion version(int index) {
    if (dynamic && versions == null) {
      versions = new SymbolVersions(file);
    }
    return versions == null ? null : versions.of(index);
  }
}
