package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the user said to look for binaries and debug files.
 *
 * @param symfs a copy of the recorded machine's file system
 */
public record SymbolPaths(@Nullable Path symfs, List<Path> symbolDirs) {
  public static final SymbolPaths DEFAULT = new SymbolPaths(null, List.of());

  public SymbolPaths {
    symbolDirs = List.copyOf(symbolDirs);
  }

  /** Fails if one is not there, since a search would pass over it in silence. */
  public void requireDirectories() {
    symbolDirs.forEach(SymbolPaths::requireDirectory);
    if (symfs != null) {
      requireDirectory(symfs);
    }
  }

  public static void requireDirectory(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new FootfallException(directory + ": no such directory");
    }
  }
}
