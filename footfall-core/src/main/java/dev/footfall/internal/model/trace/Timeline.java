package dev.footfall.internal.model.trace;

import dev.footfall.internal.model.ThreadLabel;

/**
 * Takes calls and returns as they are found, so that none need be kept. Times are nanoseconds, and
 * never go back within a track. A failure to write is an {@link java.io.UncheckedIOException}.
 */
public interface Timeline {
  /** Declares a track. They are numbered from 0. */
  void track(int track, ThreadLabel thread, String processName);

  /** Declares a name. They are numbered from 0. */
  void name(int name, String text);

  void begin(int track, long time, int name);

  /** Ends the newest slice that is open on the track. */
  void end(int track, long time);

  void instant(int track, long time, int name);
}
