package dev.footfall.internal.symbols;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.symbols.debuginfod.Debuginfod;
import org.jspecify.annotations.Nullable;

/**
 * What symbol servers have for a build id.
 *
 * @param client null if there are none, and then nothing is ever found
 */
record Downloads(@Nullable Debuginfod client) {
  static final Downloads NONE = new Downloads(null);

  @Nullable ElfFile executable(String buildId) {
    return fetch(buildId, Debuginfod.Kind.EXECUTABLE);
  }

  /** A binary's debug file, or the file that dwz made. */
  @Nullable ElfFile debugFile(String buildId) {
    return fetch(buildId, Debuginfod.Kind.DEBUGINFO);
  }

  private @Nullable ElfFile fetch(String buildId, Debuginfod.Kind kind) {
    return client == null
        ? null
        : client.fetch(
            SearchPath.unpadded(buildId), kind, actual -> BuildIds.matches(buildId, actual));
  }
}
