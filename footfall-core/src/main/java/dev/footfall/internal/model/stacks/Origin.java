package dev.footfall.internal.model.stacks;

import dev.footfall.internal.model.CodeFile;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * When a profile was recorded, and of what.
 *
 * @param start nanoseconds since 1970, or 0 if unknown
 * @param duration in nanoseconds, or 0 if unknown
 * @param programs the executables, as opposed to libraries, in the order in which they started
 * @param isExcerpt whether the first of them ran before the recording began, or after it ended
 */
public record Origin(long start, long duration, List<CodeFile> programs, boolean isExcerpt) {
  public static final Origin UNKNOWN = new Origin(0, 0, List.of(), false);

  /** As pprof merges profiles: the earliest start, and the sum of the durations. */
  public Origin plus(Origin other) {
    Set<CodeFile> all = new LinkedHashSet<>(programs);
    all.addAll(other.programs);
    long earliest =
        start == 0 || other.start == 0 ? start + other.start : Math.min(start, other.start);
    return new Origin(
        earliest, duration + other.duration, List.copyOf(all), isExcerpt || other.isExcerpt);
  }
}
