package dev.footfall.internal.flow.graph;

import dev.footfall.internal.flow.graph.IndexBounds.Bound;

/** One way in which an indirect jump may get its target. */
sealed interface JumpSource {
  JumpSource UNKNOWN = new Unknown();

  record Unknown() implements JumpSource {}

  record Fixed(long address) implements JumpSource {}

  /** The pointer at a fixed address. */
  record Slot(long address) implements JumpSource {}

  /** {@code base + stride * index}: a row of equally long pieces of code. */
  record Computed(long base, long stride, Bound bound) implements JumpSource {}

  /** {@code base + scale * entry}, where entry {@code i} is at {@code address + stride * i}. */
  record Table(
      long address, long stride, int entrySize, boolean signed, long base, long scale, Bound bound)
      implements JumpSource {}
}
