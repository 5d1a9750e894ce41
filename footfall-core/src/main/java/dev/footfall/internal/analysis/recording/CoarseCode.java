package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.Sample;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the samples in code whose frames are right only at calls. Callers wait at calls, so only
 * the sampled instruction matters.
 */
public final class CoarseCode {
  private final Recording recording;

  /** Each {@link CodeObject#whyCoarse} of the recording, and its number of samples. */
  private final List<String> reasons = new ArrayList<>();

  private final long[] coarse;
  private long samples;

  public CoarseCode(Recording recording) {
    this.recording = recording;
    for (Mapping mapping : recording.image().mappings()) {
      String reason = mapping.object().whyCoarse();
      if (reason != null && !reasons.contains(reason)) {
        reasons.add(reason);
      }
    }
    coarse = new long[reasons.size()];
  }

  public void count(Sample sample) {
    samples++;
    if (coarse.length > 0) {
      long moment = recording.data().momentOf(sample);
      Mapping mapping = recording.image().resolve(sample.pid(), moment, sample.ip()).mapping();
      String reason = mapping == null ? null : mapping.object().whyCoarse();
      if (reason != null) {
        coarse[reasons.indexOf(reason)]++;
      }
    }
  }

  public void add(CoarseCode other) {
    samples += other.samples;
    for (int i = 0; i < coarse.length; i++) {
      coarse[i] += other.coarse[i];
    }
  }

  public void report() {
    for (int i = 0; i < coarse.length; i++) {
      if (coarse[i] > 0 && coarse[i] * CutStacks.NEGLIGIBLE >= samples) {
        recording
            .diagnostics()
            .note(
                (recording.name() + ": " + Text.count(coarse[i], "sample"))
                    + (" (" + Text.percent(coarse[i], samples) + ") hit " + reasons.get(i)));
      }
    }
  }
}
