package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.model.branches.LlvmSettings;
import java.util.Arrays;

/** Shortens a sequence of callers, so that a recursion of any depth is one context. */
public final class RepeatedCalls {
  private RepeatedCalls() {}

  /**
   * Drops each run of frames that repeats the run before it, shortest runs first, and then keeps
   * the innermost frames. It overwrites {@code frames}. Either limit may be {@link
   * LlvmSettings#UNSET}.
   */
  public static long[] shorten(long[] frames, int longestRun, int depth) {
    int length = frames.length;
    for (int run = 1; run <= length / 2 && (longestRun < 0 || run <= longestRun); run++) {
      length = dropRepeats(frames, length, run);
    }
    int from = depth < 0 ? 0 : Math.max(0, length - depth);
    return from == 0 && length == frames.length ? frames : Arrays.copyOfRange(frames, from, length);
  }

  private static int dropRepeats(long[] frames, int length, int run) {
    int kept = run;
    for (int next = run; next < length; ) {
      if (frames[next] == frames[kept - run]
          && next + run <= length
          && Arrays.equals(frames, kept - run, kept, frames, next, next + run)) {
        next += run;
      } else {
        frames[kept++] = frames[next++];
      }
    }
    return kept;
  }
}
