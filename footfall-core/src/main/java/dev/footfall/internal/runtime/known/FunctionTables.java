package dev.footfall.internal.runtime.known;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.symbols.FunctionTable;
import org.jspecify.annotations.Nullable;

/** Lets a binary ask the runtimes for their tables. */
public final class FunctionTables implements FunctionTable.Finder {
  /** For {@link FunctionTable.Finder#ofRuntimes}. */
  public FunctionTables() {}

  @Override
  public @Nullable FunctionTable find(ElfFile file, Diagnostics diagnostics) {
    for (LanguageRuntime runtime : Runtimes.ALL) {
      FunctionTable table = runtime.functionTableIn(file, diagnostics);
      if (table != null) {
        return table;
      }
    }
    return null;
  }
}
