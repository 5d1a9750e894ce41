package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.model.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in a method's bytecode, and the chain of calls through which it was inlined.
 *
 * @param bci the bytecode index, or {@link #ENTRY}
 * @param caller null for the method that was compiled
 */
public record InlineScope(JavaMethod method, int bci, @Nullable InlineScope caller) {
  /** The place before the first bytecode, where a method takes its lock and builds its frame. */
  public static final int ENTRY = -1;

  /** Innermost first. */
  public List<SourceFrame> frames() {
    List<SourceFrame> frames = new ArrayList<>();
    for (InlineScope scope = this; scope != null; scope = scope.caller) {
      frames.add(scope.method.frameAt(scope.bci, scope.caller != null));
    }
    return frames;
  }
}
