package dev.footfall.internal.runtime.named;

import dev.footfall.internal.model.SourceFrame;
import org.jspecify.annotations.Nullable;

/** How a frame's function was being run. */
public enum FrameKind {
  INTERPRETED(1),
  COMPILED(2),
  /** Compiled into the next frame towards the root. */
  INLINED(3);

  /** What stands for it in a recording. */
  final int tag;

  FrameKind(int tag) {
    this.tag = tag;
  }

  static @Nullable FrameKind tagged(int tag) {
    for (FrameKind kind : values()) {
      if (kind.tag == tag) {
        return kind;
      }
    }
    return null;
  }

  SourceFrame frame(String function, @Nullable String file, int line) {
    SourceFrame frame = new SourceFrame(function, file, line, this == INLINED);
    return this == INTERPRETED ? frame.asInterpreted() : frame;
  }
}
