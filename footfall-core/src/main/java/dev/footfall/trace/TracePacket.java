package dev.footfall.trace;

import dev.footfall.internal.diagnostics.Text;

/** One packet of a trace. Immutable. */
public final class TracePacket {
  private final long offset;
  private final String type;
  private final String fields;

  TracePacket(long offset, String type, String fields) {
    this.offset = offset;
    this.type = type;
    this.fields = fields;
  }

  /** Where it starts in its stream. */
  public long offset() {
    return offset;
  }

  /** Its name in lower case, such as {@code tnt} or {@code tip.pge}. */
  public String type() {
    return type;
  }

  /** What it holds, as {@code footfall trace} lists it. */
  public String fields() {
    return fields;
  }

  /** Its offset, type and fields, for people. */
  @Override
  public String toString() {
    return (Text.hex(offset) + " " + type + " " + fields).strip();
  }
}
