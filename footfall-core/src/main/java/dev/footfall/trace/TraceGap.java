package dev.footfall.trace;

import dev.footfall.internal.flow.trace.FlowGap;

/** A stretch of the flow that could not be decoded. Immutable. */
public final class TraceGap {
  private final FlowGap gap;

  TraceGap(FlowGap gap) {
    this.gap = gap;
  }

  /**
   * {@code overflow}, {@code lost data}, {@code bad packet}, {@code missing code}, {@code
   * mismatch}, {@code patched code} or {@code replaced code}. More may be added.
   */
  public String type() {
    return gap.kind().label();
  }

  /** Where in its stream the gap came to light. */
  public long offset() {
    return gap.offset();
  }

  /** The file, the place in it and the cause, for people. */
  @Override
  public String toString() {
    return gap.message();
  }
}
