package dev.footfall.internal.model;

import java.util.List;

/**
 * An instruction that samples were at, or that called what they were in.
 *
 * @param offset in {@code file}; for a caller it lies inside the call, one byte before its end
 * @param frames innermost first, and never empty
 */
public record Location(CodeFile file, long offset, List<Frame> frames) {
  public boolean isNamed() {
    return frames.getFirst().symbol() != null;
  }
}
