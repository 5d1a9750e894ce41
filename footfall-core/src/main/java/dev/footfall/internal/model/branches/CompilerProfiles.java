package dev.footfall.internal.model.branches;

import java.util.List;

/**
 * The views of one binary's counts. Each is made on request, and throws a {@code FootfallException}
 * with the cause rather than be empty.
 */
public interface CompilerProfiles {
  /** Whether some counts were estimated from samples without branches. */
  boolean isEstimated();

  SourceProfile forLlvm();

  GccProfile forGcc();

  BoltProfile forBolt();

  BranchCounts counts();

  /** As {@link #counts}, but a trace's keep their PLT stubs, so that they add up to what ran. */
  BranchCounts countsToWrite();

  /** Hottest first. */
  List<VirtualCall> virtualCalls();
}
