package dev.footfall.internal.runtime;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.FreshSample;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.FrameStepper;
import org.jspecify.annotations.Nullable;

/**
 * Follows one runtime's processes while they are recorded, and adds to the recording what will be
 * gone when that is read. One thread at a time calls it. Records come in order of time, and are
 * flyweights: copy whatever is kept.
 */
public interface Watcher {
  /** A command that seems to start this runtime is about to run. */
  default void expectLaunch(Invocation command) {}

  /** A running process and its descendants are about to be sampled, whatever their runtime. */
  default void expectRunning(int pid) {}

  /** Every process of a machine or a cgroup is about to be sampled. None may be stopped. */
  default void expectStrangers() {}

  /** Any record but a sample, such as that of a fork, an exec or an exit. */
  default void sideband(PerfRecord record) {}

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

  /**
   * Asked first and after each round: whether {@link #glanceAt} is to be called, which costs the
   * target.
   */
  default boolean wantsGlances() {
    return false;
  }

  /**
   * A thread was sampled microseconds ago, and has probably not run since. Unlike the other
   * methods, this is called on several threads at once, and long before the sample is shown.
   */
  default void glanceAt(FreshSample sample) {}

  /** A whole record to stand in for a sample's, such as one with more of the stack, or null. */
  default @Nullable Bytes complete(PerfRecord record, Sample sample) {
    return null;
  }

  /** A sample that is stored as it is. One that is unwound goes to {@link #newStepper} instead. */
  default void sampled(Sample sample) {}

  /** Makes the stepper for unwinding while recording. Null if its frames need none. */
  default @Nullable FrameStepper newStepper() {
    return null;
  }

  /** Makes the weaver for unwinding while recording. Null if all its frames are native ones. */
  default @Nullable FrameWeaver newWeaver() {
    return null;
  }

  /** Every ring has been emptied once. Whole records may be appended to {@code recording}. */
  default void endRound(ByteSink recording) {}

  /**
   * A new file begins, which must stand alone.
   *
   * @param ending takes the records that the samples so far still lack, for the old file
   * @param beginning takes those that later samples need again, for the new one
   */
  default void switchFile(ByteSink ending, ByteSink beginning) {}

  /** The last call, after a failure too. It leaves every process as it was found. */
  default void finish(ByteSink recording) {}
}
