package dev.footfall.internal.runtime;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Follows one runtime's processes while they are recorded, and adds to the recording what will be
 * gone when that is read. One thread at a time calls it, and the rings are not emptied meanwhile.
 * Records are in order of time only within one CPU, and are flyweights: copy whatever is kept.
 */
public interface Watcher {
  /** A command that seems to start this runtime is about to run. */
  default void expectLaunch() {}

  /** A running process and its descendants are about to be sampled, whatever their runtime. */
  default void expectRunning(int pid) {}

  /** A process has mapped something, or had it mapped when the recording began. */
  default void mapped(MmapRecord mapping, long time) {}

  /** Asked before each round of reading the rings: whether it is to be shown the samples. */
  default boolean isWatching() {
    return false;
  }

  /** Asked before each round: how soon it needs the next records, if sooner than is usual. */
  default long longestRoundNanos() {
    return Long.MAX_VALUE;
  }

  /** A whole record to stand in for a sample's, such as one with more of the stack, or null. */
  default @Nullable Bytes complete(PerfRecord record, Sample sample) {
    return null;
  }

  default void sampled(Sample sample) {}

  /** Every ring has been emptied once. Whole records may be appended to {@code recording}. */
  default void endRound(ByteSink recording) {}

  /** The last call, after a failure too. It leaves every process as it was found. */
  default void finish(ByteSink recording) {}
}
