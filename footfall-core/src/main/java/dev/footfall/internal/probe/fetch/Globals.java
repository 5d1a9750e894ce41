package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Relocations;
import dev.footfall.internal.elf.SymbolTable;
import java.util.function.LongFunction;

/**
 * Finds the copy of a global that is in use. An executable may have copied a library's variable, or
 * defined its own, and the library's code then gets there through its global offset table.
 */
final class Globals {
  private static final int X86_GLOB_DAT = 6;
  private static final int AARCH64_GLOB_DAT = 1025;

  private Globals() {}

  /**
   * The address of the variable that the file has at a link-time address.
   *
   * @param inFile gives the address of a place in the file itself
   */
  static Fetch addressOf(long linkAddress, ElfFile elf, LongFunction<Fetch> inFile) {
    int wanted = elf.machine() == ElfFile.AARCH64 ? AARCH64_GLOB_DAT : X86_GLOB_DAT;
    SymbolTable symbols = elf.dynamicSymbols();
    for (Relocations table : elf.dynamicRelocations()) {
      for (int i = 0; i < table.size(); i++) {
        int symbol = table.type(i) == wanted ? table.symbol(i) : 0;
        if (symbol > 0 && symbol < symbols.count() && symbols.isDefined(symbol)) {
          long offset = linkAddress - symbols.value(symbol);
          if (offset >= 0 && offset < symbols.size(symbol)) {
            return inFile.apply(table.address(i)).load().plus(offset);
          }
        }
      }
    }
    return inFile.apply(linkAddress);
  }
}
