package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackProfiler;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import org.jspecify.annotations.Nullable;

/** One event's stacks, summed over the inputs of a report. */
final class EventTotal {
  /**
   * Naming reads the symbols of all binaries at once. With more builds of the same programs than
   * this, what has been summed is named and let go, so that memory stays bounded.
   */
  private static final int MOST_OTHER_BUILDS = 8;

  /** As it was asked for in the first input. */
  final String event;

  final Metric metric;
  private final StackProfiler profiler;
  private @Nullable StackCounts unnamed;

  EventTotal(String event, Metric metric, StackProfiler profiler) {
    this.event = event;
    this.metric = metric;
    this.profiler = profiler;
  }

  void add(StackCounts input) {
    unnamed = unnamed == null ? input : unnamed.followedBy(input);
    if (unnamed.places().otherBuilds() > MOST_OTHER_BUILDS) {
      name();
    }
  }

  StackProfile finish(Diagnostics diagnostics) {
    name();
    return profiler.finish(metric, diagnostics);
  }

  /** Names what has been added so far. */
  void name() {
    if (unnamed != null) {
      profiler.add(unnamed);
      unnamed = null;
    }
  }
}
