package dev.footfall.internal.model.stacks;

import dev.footfall.internal.diagnostics.Text;

/** How large an imported stack may be. A few bytes can repeat a frame that costs far more. */
public final class StackLimits {
  /** Inlined ones count. It is twice what a perf.data record has room for. */
  public static final int MOST_FRAMES = 1 << 14;

  public static final String TOO_DEEP =
      "a stack has more than " + Text.grouped(MOST_FRAMES) + " frames";

  private StackLimits() {}
}
