package dev.footfall.cli;

import dev.footfall.CodeSources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where binaries and debug files are found. */
final class SymbolFlags {
  @Option(
      names = "--symfs",
      paramLabel = "DIR",
      description = "A copy of the recorded machine's file system.")
  private @Nullable Path symfs;

  @Option(
      names = "--symbol-dir",
      paramLabel = "DIR",
      description = "Also look here for binaries and debug files.")
  private List<Path> symbolDirs = new ArrayList<>();

  CodeSources places() {
    CodeSources places = new CodeSources();
    symbolDirs.forEach(places::symbolDir);
    return symfs == null ? places : places.symfs(symfs);
  }
}
