package dev.footfall.internal.runtime.hotspot.watch;

/** The samples of one JVM that are being looked at. */
final class Round {
  /** The time of the oldest. */
  long firstSample;

  /** A time after all of them, and before anything is read for them. */
  long now;

  /** The last round in which something went, or came too late to be proved for its samples. */
  volatile long lastLoss = Long.MIN_VALUE;

  /** How many samples of the JVM the current file has. */
  long samplesInFile;

  /** Whether the JVM has gone, so that nothing more can be read or needs checking. */
  boolean exited;

  /** Whether what goes is only being dropped from memory, which loses no name. */
  boolean forgetting;

  void placedFrom(long time) {
    if (time > firstSample) {
      lose();
    }
  }

  void lose() {
    lastLoss = now;
  }
}
