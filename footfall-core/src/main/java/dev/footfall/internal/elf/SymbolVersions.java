package dev.footfall.internal.elf;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.StringTable;
import org.jspecify.annotations.Nullable;

/** The versions that a file's dynamic symbols define and need. */
final class SymbolVersions {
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

  private final Bytes numbers;
  private final IntObjectHashMap<String> defined = new IntObjectHashMap<>();
  private final IntObjectHashMap<String> needed = new IntObjectHashMap<>();

  SymbolVersions(ElfFile file) {
    Section versions = file.sectionOfType(Section.GNU_VERSYM);
    numbers = versions == null ? Bytes.EMPTY : file.content(versions);
    Section definitions = file.sectionOfType(Section.GNU_VERDEF);
    if (definitions != null) {
      readDefined(file.content(definitions), new StringTable(file.linkedContent(definitions)));
    }
    Section needs = file.sectionOfType(Section.GNU_VERNEED);
    if (needs != null) {
      readNeeded(file.content(needs), new StringTable(file.linkedContent(needs)));
    }
  }

  @Nullable SymbolVersion of(int symbol) {
    int entry = numbers.size() == 0 ? 0 : numbers.u16(2L * symbol);
    int number = entry & ~HIDDEN;
    if (number < FIRST_NAMED) {
      return null;
    }
    if (defined.containsKey(number)) {
      return new SymbolVersion(defined.get(number), (entry & HIDDEN) == 0);
    }
    return needed.containsKey(number) ? new SymbolVersion(needed.get(number), false) : null;
  }

  private void readDefined(Bytes table, StringTable names) {
    for (long at = 0; at >= 0; at = follow(table, at, VD_NEXT)) {
      defined.putIfAbsent(table.u16(at + VD_NDX), names.at(table.u32(follow(table, at, VD_AUX))));
    }
  }

  /** A number that comes twice ends a library's chain, which may be another library's too. */
  private void readNeeded(Bytes table, StringTable names) {
    for (long library = 0; library >= 0; library = follow(table, library, VN_NEXT)) {
      long at = follow(table, library, VN_AUX);
      while (at >= 0
          && needed.putIfAbsent(table.u16(at + VNA_OTHER), names.at(table.u32(at + VNA_NAME)))) {
        at = follow(table, at, VNA_NEXT);
      }
    }
  }

  private static long follow(Bytes table, long entry, int field) {
    long distance = table.u32(entry + field);
    return distance == 0 ? -1 : entry + distance;
  }
}
