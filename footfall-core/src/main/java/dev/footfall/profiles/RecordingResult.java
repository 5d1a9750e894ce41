package dev.footfall.profiles;

import java.util.List;

/** What a finished recording came to. Its file is read with {@link Profile#read}. */
public final class RecordingResult {
  private final long samples;
  private final long lost;
  private final List<String> warnings;

  RecordingResult(long samples, long lost, List<String> warnings) {
    this.samples = samples;
    this.lost = lost;
    this.warnings = warnings;
  }

  /** How many samples the file has. */
  public long samples() {
    return samples;
  }

  /** How many the kernel dropped, because they came faster than they could be written. */
  public long lost() {
    return lost;
  }

  /** What was lost or left out, and the cure, a line each. */
  public List<String> warnings() {
    return warnings;
  }
}
