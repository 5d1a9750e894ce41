package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.analysis.naming.NamedPlace;

/** An instruction, in terms that mean the same on every machine. */
public sealed interface Place {
  /** In a binary, at a file offset. It is named when the merge is read. */
  record InBuild(BuildKey build, long offset) implements Place {
    @Override
    public boolean equals(Object other) {
      return other instanceof InBuild that && that.offset == offset && that.build.equals(build);
    }

    @Override
    public int hashCode() {
      return 31 * build.hashCode() + Long.hashCode(offset);
    }
  }

  /** In code that only its own input could name. */
  record Named(NamedPlace code) implements Place {
    @Override
    public boolean equals(Object other) {
      return other instanceof Named that && that.code.equals(code);
    }

    @Override
    public int hashCode() {
      return code.hashCode();
    }
  }
}
