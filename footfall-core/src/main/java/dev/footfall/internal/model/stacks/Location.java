package dev.footfall.internal.model.stacks;

import dev.footfall.internal.model.CodeFile;
import java.util.List;

/**
 * An instruction that samples were at, or that called what they were in.
 *
 * @param offset in {@code file}; for a caller it lies inside the call, one byte before its end
 * @param frames innermost first, and never empty
 */
public record Location(CodeFile file, long offset, List<Frame> frames) {
  /**
   * Spelled out, since a record's own goes through method handles, which are slow until compiled.
   */
  @Override
  public int hashCode() {
    int hash = 31 * file.hashCode() + Long.hashCode(offset);
    for (int i = 0; i < frames.size(); i++) {
      hash = 31 * hash + frames.get(i).hashCode();
    }
    return hash;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Location that
        && offset == that.offset
        && file.equals(that.file)
        && frames.equals(that.frames);
  }

  public boolean isNamed() {
    return frames.getFirst().symbol() != null;
  }
}
