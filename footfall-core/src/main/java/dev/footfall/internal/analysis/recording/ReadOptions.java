package dev.footfall.internal.analysis.recording;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where to find what a recording refers to, and how many threads may work on it.
 *
 * @param kallsyms a copy of the recorded kernel's symbol list
 */
public record ReadOptions(
    SymbolPaths symbols, @Nullable Path kallsyms, JitOptions jit, int threads) {
  /** Fails if a file or directory that the user named is not there. */
  public void requirePlaces() {
    symbols.requireDirectories();
    if (kallsyms != null && !Files.isRegularFile(kallsyms)) {
      throw new FootfallException(kallsyms + ": no such file");
    }
  }
}
