package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Sees records as they are recorded, and may add its own. One thread at a time calls it, and
 * samples are shed if that falls far behind. Records come in order of time. They are flyweights, so
 * copy whatever is kept.
 */
public interface RecordObserver {
  /** Called first, with the events open. */
  default void opened(Counters counters) {}

  /** Called before any record, while a {@code Child} is still held. */
  default void start(RecordingFile file) {}

  /** Called once a {@code Child} has been released. */
  default void targetRuns() {}

  /** Any record but a sample, those that describe a running process included. */
  default void sideband(PerfRecord record) {}

  /** Asked after each round, and after each record that is no sample. */
  default boolean wantsSamples() {
    return false;
  }

  /** Asked before each round: how soon it needs the next records, if sooner than is usual. */
  default long longestRoundNanos() {
    return Long.MAX_VALUE;
  }

  /** Whether a sample is to be written and seen at all. */
  default boolean keeps(Sample sample) {
    return true;
  }

  /** A whole record that is to be written and seen in the place of a sample, or null. */
  default @Nullable Bytes amend(PerfRecord record, Sample sample) {
    return null;
  }

  /**
   * Whether it takes an unwound sample for itself, to write one of its own in its place.
   *
   * @param taken the same sample with its registers and its stack
   */
  default boolean takes(Sample taken, Sample unwound) {
    return false;
  }

  default void sample(Sample sample) {}

  /** Every ring has been emptied once. Whole records may be appended to {@code additions}. */
  default void endRound(ByteSink additions) {}

  /**
   * A new file begins, which must stand alone. It is called between two rounds. Mappings, their
   * notes and thread names are carried over by themselves.
   *
   * @param ending takes the records that the samples so far still lack, for the old file
   * @param beginning takes those that later samples need again, for the new one
   */
  default void switchFile(ByteSink ending, ByteSink beginning) {}

  /** The last call. It comes after a failure too, when {@code additions} are dropped. */
  default void finish(ByteSink additions) {}

  /** How many samples of its own count towards the outcome. Asked after {@link #finish}. */
  default long madeUpSamples() {
    return 0;
  }
}
