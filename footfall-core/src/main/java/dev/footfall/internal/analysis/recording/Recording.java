package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.analysis.jit.Doubts;
import dev.footfall.internal.analysis.jit.JitFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.PerfData;
import java.util.List;

/**
 * A perf.data with the history of its processes, so that any sample can be resolved on its own.
 *
 * @param jitFiles the dumps and perf maps whose code is in the image
 * @param times those of its samples, or of all the files that it is read with as one timeline
 */
public record Recording(
    PerfData data,
    Times times,
    CodeImage image,
    ThreadNames threadNames,
    CgroupNames cgroups,
    List<JitFile> jitFiles,
    Doubts doubts,
    Unwinding unwinding,
    Diagnostics diagnostics) {
  /** The first and last sample's time, in nanoseconds. Both are 0 if no sample has a time. */
  public record Times(long first, long last) {}

  public String name() {
    return data.name();
  }
}
