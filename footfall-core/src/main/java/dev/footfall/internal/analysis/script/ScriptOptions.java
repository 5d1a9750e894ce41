package dev.footfall.internal.analysis.script;

import dev.footfall.internal.analysis.stacks.StackOptions;
import java.util.Set;

/**
 * What to list of a recording.
 *
 * @param stacks with no event named, all are listed
 * @param maxStack the most frames to show of a call chain, inlined ones aside
 */
public record ScriptOptions(
    FieldChoice fields, StackOptions stacks, int maxStack, Set<Extra> extras) {
  /** What may be shown besides the samples' fields. */
  public enum Extra {
    MAPPINGS,
    TASKS,
    CALL_CHAINS,
    /** Inlined frames in recorded chains. Unwound stacks have them without this, as in perf. */
    ALL_INLINED_FRAMES
  }

  boolean shows(Extra extra) {
    return extras.contains(extra);
  }
}
