package dev.footfall.internal.symbols;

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
}
