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
  /** Asks each runtime. */
  interface Finder {
    /** Null if the file has none. */
    @Nullable FunctionTable find(ElfFile file, Diagnostics diagnostics);

    /**
     * The runtimes lie in a higher layer than binaries, so their finder goes by its name. A {@code
     * ServiceLoader} would add 15 to 30 ms to every run.
     */
    static Finder ofRuntimes() {
      try {
        return Class.forName("dev.footfall.internal.runtime.known.FunctionTables")
            .asSubclass(Finder.class)
            .getConstructor()
            .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("footfall's classes are incomplete", e);
      }
    }
  }

  @Nullable Symbol functionAt(long address);

  /** In order of address. */
  List<Symbol> functions();

  /** Innermost first. Empty if it has no source for the address. */
  List<SourceFrame> frames(long address);
}
