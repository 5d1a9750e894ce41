package dev.footfall.internal.symbols;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a language's runtime keeps in a binary about its functions, and so survives stripping. It
 * comes before the binary's symbols and DWARF. Addresses are link-time ones. Thread-safe; no method
 * throws.
 */
public interface FunctionTable {
  /** A service, because the runtimes lie in a higher layer than binaries. */
  interface Finder {
    /** Null if the file has none. */
    @Nullable FunctionTable find(ElfFile file, Diagnostics diagnostics);
  }

  @Nullable Symbol functionAt(long address);

  /** In order of address. */
  List<Symbol> functions();

  /** Innermost first. Empty if it has no source for the address. */
  List<SourceFrame> frames(long address);
}
