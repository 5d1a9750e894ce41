package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/**
 * The memory of one process from its fork or exec to its next exec.
 *
 * @param parent what it was forked from; a child looks there, as of {@code from}, for whatever it
 *     has not mapped itself
 * @param generated JIT code. It lies over {@code mapped}, because a JIT that changes its pages'
 *     protection causes new mapping records for code that stays where it is.
 * @param undated JIT code whose times are unknown. It shows wherever there is neither a binary's
 *     text nor other JIT code, so that a file which was once at its address cannot hide it for
 *     good.
 */
record AddressSpace(
    long from, @Nullable AddressSpace parent, Layer mapped, Layer generated, Layer undated) {
  @Nullable Mapping find(long time, long address, Bounds bounds) {
    Mapping dated = findDated(time, address, bounds);
    for (AddressSpace space = this; space != null; space = space.parent) {
      Mapping code = space.undated.find(time, address, bounds);
      if (code != null) {
        return dated == null || dated.mayHoldGeneratedCodeAt(address) ? code : dated;
      }
    }
    return dated;
  }

  /** A child that changes the protection of inherited JIT code has a mapping of its own over it. */
  private @Nullable Mapping findDated(long time, long address, Bounds bounds) {
    Mapping newest = null;
    Mapping file = null;
    for (AddressSpace space = this; space != null; space = space.parent) {
      Mapping code = space.generated.find(time, address, bounds);
      if (code != null) {
        return file == null || file.mayHoldGeneratedCodeAt(address) ? code : newest;
      }
      Mapping mapping = file == null ? space.mapped.find(time, address, bounds) : null;
      newest = newest == null ? mapping : newest;
      if (mapping != null && !(mapping.object() instanceof AnonymousMemory)) {
        file = mapping;
      }
      if (space.parent != null) {
        time = space.from;
        bounds.fixTime();
      }
    }
    return newest;
  }
}
