package dev.footfall.trace;

import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.GapLog;
import java.util.Arrays;
import java.util.List;

/** How much of a trace could be read. Immutable. */
public final class TraceResult {
  private final long gaps;
  private final List<String> warnings;

  TraceResult(GapLog log, List<String> warnings) {
    gaps = Arrays.stream(FlowGap.Kind.values()).mapToLong(log::count).sum();
    this.warnings = warnings;
  }

  /** How many stretches could not be decoded. */
  public long gaps() {
    return gaps;
  }

  /** What was lost or left out, and the cure, one line each. */
  public List<String> warnings() {
    return warnings;
  }
}
