package dev.footfall.internal.elf;

import dev.footfall.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The version of a dynamic symbol, such as {@code GLIBC_2.14}.
 *
 * @param isDefault whether a new link would bind to it, which tools write as {@code @@}
 */
public record SymbolVersion(String name, boolean isDefault) {
  private static final int HIDDEN = 0x8000;
  private static final int FIRST_NAMED = 2;

  // Field offsets in Elf_Verdef, Elf_Verneed and Elf_Vernaux, the same in both classes.
  private static final int VD_NDX = 4;
  private static final int VD_AUX = 12;
  private static final int VD_NEXT = 16;
  private static final int VN_AUX = 8;
  private static final int VN_NEXT = 12;
  private static final int VNA_OTHER = 6;
  private static final int VNA_NAME = 8;
  private static final int VNA_NEXT = 12;

  static @Nullable SymbolVersion of(ElfFile file, int symbol) {
    Section versions = file.sectionOfType(Section.GNU_VERSYM);
    int entry = versions == null ? 0 : file.content(versions).u16(2L * symbol);
    int number = entry & ~HIDDEN;
    if (number < FIRST_NAMED) {
      return null;
    }
    String defined = defined(file, number);
    if (defined != null) {
      return new SymbolVersion(defined, (entry & HIDDEN) == 0);
    }
    String needed = needed(file, number);
    return needed == null ? null : new SymbolVersion(needed, false);
  }

  private static @Nullable String defined(ElfFile file, int number) {
    Section section = file.sectionOfType(Section.GNU_VERDEF);
    if (section == null) {
      return null;
    }
    Bytes table = file.content(section);
    for (long at = 0; at >= 0; at = follow(table, at, VD_NEXT)) {
      if (table.u16(at + VD_NDX) == number) {
        return file.linkedContent(section).cString(table.u32(follow(table, at, VD_AUX)));
      }
    }
    return null;
  }

  private static @Nullable String needed(ElfFile file, int number) {
    Section section = file.sectionOfType(Section.GNU_VERNEED);
    if (section == null) {
      return null;
    }
    Bytes table = file.content(section);
    for (long library = 0; library >= 0; library = follow(table, library, VN_NEXT)) {
      for (long at = follow(table, library, VN_AUX); at >= 0; at = follow(table, at, VNA_NEXT)) {
        if (table.u16(at + VNA_OTHER) == number) {
          return file.linkedContent(section).cString(table.u32(at + VNA_NAME));
        }
      }
    }
    return null;
  }

  private static long follow(Bytes table, long entry, int field) {
    long distance = table.u32(entry + field);
    return distance == 0 ? -1 : entry + distance;
  }
}
