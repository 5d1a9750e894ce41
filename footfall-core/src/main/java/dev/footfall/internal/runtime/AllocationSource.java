package dev.footfall.internal.runtime;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.perfdata.MmapRecord;
import org.jspecify.annotations.Nullable;

/** A runtime whose allocations breakpoints can see, with no change to its processes. */
public interface AllocationSource {
  /** What messages call one of its processes. */
  String title();

  /** Fails with the cure if a command is seen to start a build in which they cannot be seen. */
  void check(Invocation command);

  /**
   * Null unless the mapping is the code of its allocator. Fails with the cure if that process's
   * allocations cannot be seen.
   */
  @Nullable Allocator open(MmapRecord mapping);
}
