package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.jitdump.JitDump;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A dump or perf map, and the recorded process that wrote it.
 *
 * @param file null if it is kept in the recording
 * @param markerTime when the process mapped it, or 0
 * @param timing null if its times are of no use
 */
record FoundDump(
    @Nullable Path file,
    JitDump dump,
    JitProcess process,
    long markerTime,
    @Nullable DumpTiming timing) {
  /** False if its times show that another process with the same id wrote it. */
  boolean fitsLifetime() {
    if (timing == null) {
      return true;
    }
    return timing.latest(dump.lastTime()) >= process.started()
        && timing.earliest(dump.firstTime()) <= process.ended();
  }
}
