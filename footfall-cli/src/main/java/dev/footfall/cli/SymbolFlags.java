package dev.footfall.cli;

import dev.footfall.CodeSources;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that say where binaries and debug files are found. */
final class SymbolFlags extends FlagGroup {
  private final Flag<@Nullable Path> symfs =
      option("--symfs")
          .label("DIR")
          .help("A copy of the recorded machine's file system.")
          .value(Path.class);

  private final List<Path> symbolDirs =
      option("--symbol-dir")
          .label("DIR")
          .help("Also look here for binaries and debug files.")
          .list(Path.class);

  CodeSources places() {
    CodeSources places = new CodeSources();
    symbolDirs.forEach(places::symbolDir);
    return symfs.get() == null ? places : places.symfs(symfs.get());
  }
}
