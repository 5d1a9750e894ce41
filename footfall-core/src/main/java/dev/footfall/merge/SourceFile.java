package dev.footfall.merge;

import dev.footfall.internal.analysis.fleet.SourceIds;

/** Which sources a file holds. Immutable. */
public final class SourceFile {
  private final SourceIds sources;

  SourceFile(SourceIds sources) {
    this.sources = sources;
  }

  /**
   * One for a recording, which its pack and its compressed copy share, and many for a merge. None
   * for a file that only holds code, such as a JIT dump.
   */
  public long[] ids() {
    return sources.ids().clone();
  }

  /** Of the files that share an id, read the one with the greatest, and then the least path. */
  public long precedence() {
    return sources.precedence();
  }
}
