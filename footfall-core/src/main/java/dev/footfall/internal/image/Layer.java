package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/** Mappings of one address space that hide each other. */
interface Layer {
  /** The mapping that is visible here, or null. Narrows {@code bounds} to where that holds. */
  @Nullable Mapping find(long time, long address, Bounds bounds);
}
