package dev.footfall.probes;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.summary.ProbeWriter;
import dev.footfall.internal.facade.Foreground;
import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.model.ProbeSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a session's probes saw. A name that is no probe's is an {@link IllegalArgumentException}.
 * Immutable.
 */
public final class ProbeResult {
  private final List<ProbeSummary> probes;
  private final Foreground.Result end;
  private final List<String> warnings;

  ProbeResult(List<ProbeSummary> probes, Foreground.Result end, Diagnostics diagnostics) {
    this.probes = probes;
    this.end = end;
    warnings = diagnostics.texts();
  }

  /** The names of the probes, in the order of the specs. */
  public List<String> probes() {
    return probes.stream().map(ProbeSummary::name).toList();
  }

  /** How often a probe was hit, or a bound for that unless it {@link #isExact}. */
  public long hits(String probe) {
    return named(probe).hits();
  }

  /** Whether {@link #hits} is the true count. {@link #write} says why it is not. */
  public boolean isExact(String probe) {
    return named(probe).doubts().isEmpty();
  }

  /** How many hits reached neither the listener nor the recording. */
  public long lost() {
    return end.outcome().lost();
  }

  /**
   * The time within which {@code percentile} percent of a function's calls returned, to within 1%.
   * Empty if no call was timed.
   *
   * @param percentile from 0, for the shortest call, to 100, for the longest
   */
  public Optional<Duration> latency(String probe, double percentile) {
    if (!(percentile >= 0 && percentile <= 100)) {
      throw new IllegalArgumentException(percentile + " is no percentile");
    }
    ProbeSummary.Latency latency = named(probe).latency();
    Histogram times = latency == null ? null : latency.times();
    return times == null || times.count() == 0
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(times.percentile(percentile)));
  }

  /** What was lost or left undone, one line each. */
  public List<String> warnings() {
    return warnings;
  }

  /**
   * The exit status of a command that {@code run} started, or 128 plus the signal that killed it.
   * It is 0 if the command ended on the SIGTERM that follows the duration, and empty for any other
   * recording.
   */
  public OptionalInt exitStatus() {
    return end.exitStatus();
  }

  /** Writes the counts, arguments and latencies for people, and leaves the stream open. */
  public void write(OutputStream out) throws IOException {
    ProbeWriter.write(probes, out);
  }

  /** How many hits were recorded, for people. */
  @Override
  public String toString() {
    return Text.count(end.outcome().samples(), "hit");
  }

  private ProbeSummary named(String name) {
    for (ProbeSummary probe : probes) {
      if (name.equals(probe.name())) {
        return probe;
      }
    }
    throw new IllegalArgumentException("no probe is named " + name);
  }
}
