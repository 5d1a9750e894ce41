package dev.footfall.internal.facade;

import dev.footfall.internal.capture.Destination;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options that sampling and probing have in common, checked as they are set.
 *
 * @param duration null to record until the target ends
 * @param ringPages a power of two, or 0 to have it chosen
 */
public record RecordingLimits(@Nullable Duration duration, int ringPages) {
  public static final RecordingLimits NONE = new RecordingLimits(null, 0);

  private static final int MAX_RING_PAGES = 1 << 14;

  public RecordingLimits withDuration(Duration limit) {
    if (!limit.isPositive()) {
      throw new IllegalArgumentException("the duration must be positive, not " + limit);
    }
    return new RecordingLimits(limit, ringPages);
  }

  public RecordingLimits withRingPages(int pages) {
    Arguments.within("a number of pages", pages, 1, MAX_RING_PAGES);
    return new RecordingLimits(duration, Integer.highestOneBit(2 * pages - 1));
  }

  public Destination applyTo(Destination destination) {
    return destination.with(duration, ringPages);
  }
}
