package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.hotspot.BlobCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.Sample;

/**
 * Counts the samples in Java code that was compiled without {@code DebugNonSafepoints}. Callers
 * wait at calls, which are always recorded, so only the sampled instruction matters.
 */
public final class CoarseCode {
  private final Recording recording;
  private final boolean possible;
  private long samples;
  private long coarse;

  public CoarseCode(Recording recording) {
    this.recording = recording;
    boolean found = false;
    for (Mapping mapping : recording.image().mappings()) {
      found |= isCoarse(mapping);
    }
    possible = found;
  }

  public void count(Sample sample) {
    samples++;
    if (possible) {
      long moment = recording.data().momentOf(sample);
      Mapping mapping = recording.image().resolve(sample.pid(), moment, sample.ip()).mapping();
      coarse += mapping != null && isCoarse(mapping) ? 1 : 0;
    }
  }

  public void add(CoarseCode other) {
    samples += other.samples;
    coarse += other.coarse;
  }

  public void report() {
    if (coarse > 0 && coarse * CutStacks.NEGLIGIBLE >= samples) {
      recording
          .diagnostics()
          .note(
              (recording.name() + ": " + Text.count(coarse, "sample"))
                  + (" (" + Text.percent(coarse, samples) + ") hit Java code that was compiled")
                  + " without DebugNonSafepoints, so their inlined frames and lines are those of"
                  + " the next call or safepoint; start the JVM with"
                  + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints");
    }
  }

  private static boolean isCoarse(Mapping mapping) {
    return mapping.object() instanceof BlobCode code && code.scopes().hasOnlySafepoints();
  }
}
