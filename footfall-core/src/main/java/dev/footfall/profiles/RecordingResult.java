package dev.footfall.profiles;

import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.List;

/** What a finished recording came to. Its file is read with {@link Profile#read}. Immutable. */
public final class RecordingResult {
  private final long samples;
  private final long lost;
  private final List<String> warnings;

  RecordingResult(Outcome outcome, Diagnostics diagnostics) {
    samples = outcome.samples();
    lost = outcome.lost();
    warnings = diagnostics.texts();
  }

  /** How many samples the file has. */
  public long samples() {
    return samples;
  }

  /** How many the kernel dropped, because they came faster than they could be written. */
  public long lost() {
    return lost;
  }

  /** What was lost or left out, and the cure, one line each. */
  public List<String> warnings() {
    return warnings;
  }
}
