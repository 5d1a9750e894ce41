package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Relocations;
import dev.footfall.internal.elf.SymbolTable;
import org.jspecify.annotations.Nullable;

/** What the dynamic linker puts into the pointers of a file. Addresses are link-time addresses. */
final class Slots {
  private static final int R_X86_64_RELATIVE = 8;
  private static final int R_AARCH64_RELATIVE = 1027;

  private final LongLongHashMap pointers = new LongLongHashMap();
  private final LongIntHashMap imports = new LongIntHashMap();
  private final ElfFile elf;

  Slots(ElfFile elf, Diagnostics diagnostics) {
    this.elf = elf;
    try {
      for (Relocations relocations : elf.dynamicRelocations()) {
        add(relocations);
      }
    } catch (FootfallException e) {
      diagnostics.damage(e.getMessage() + "; some relocations are lost");
    }
  }

  private void add(Relocations relocations) {
    int relative = elf.machine() == ElfFile.AARCH64 ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
    SymbolTable symbols = elf.dynamicSymbols();
    pointers.ensureCapacity(pointers.size() + relocations.size());
    for (int i = 0; i < relocations.size(); i++) {
      int symbol = relocations.symbol(i);
      if (symbol != 0) {
        symbols.hasName(symbol); // fails here if the name is damaged
        imports.put(relocations.address(i), symbol);
      } else if (relocations.type(i) == relative) {
        pointers.put(relocations.address(i), relocations.addend(i));
      }
    }
  }

  /** The address in this file that a slot is given, or 0 if the file's own bytes say it. */
  long pointerAt(long slot) {
    return pointers.get(slot);
  }

  @Nullable String importAt(long slot) {
    int symbol = imports.get(slot);
    return symbol == 0 ? null : elf.dynamicSymbols().name(symbol);
  }
}
