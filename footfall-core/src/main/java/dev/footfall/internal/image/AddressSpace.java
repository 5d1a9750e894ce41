package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/**
 * The memory of one process from its fork or exec to its next exec.
 *
 * @param parent what it was forked from; a child looks there, as of {@code from}, for whatever it
 *     has not mapped itself
 * @param generated JIT code. It lies over {@code mapped}, because a JIT that changes its pages'
 *     protection causes new mapping records for code that stays where it is.
 */
record AddressSpace(long from, @Nullable AddressSpace parent, Layer mapped, Layer generated) {
  @Nullable Mapping find(long time, long address, Bounds bounds) {
    Mapping anonymous = null;
    for (AddressSpace space = this; space != null; space = space.parent) {
      Mapping code = space.generated.find(time, address, bounds);
      if (code != null) {
        return code;
      }
      Mapping mapping = space.mapped.find(time, address, bounds);
      if (mapping != null && !(mapping.object() instanceof AnonymousMemory)) {
        return anonymous == null ? mapping : anonymous;
      }
      if (anonymous == null) {
        anonymous = mapping;
      }
      if (space.parent != null) {
        time = space.from;
        bounds.fixTime();
      }
    }
    return anonymous;
  }
}
