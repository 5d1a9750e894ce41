package dev.footfall.trace;

import dev.footfall.internal.pt.PacketEvent;
import java.util.OptionalLong;

/** Something in a trace other than a branch. Immutable. */
public final class TraceEvent {
  private final PacketEvent event;

  TraceEvent(PacketEvent event) {
    this.event = event;
  }

  /**
   * Such as {@code enabled}, {@code disabled}, {@code interrupt} or {@code ptwrite}. More may be
   * added.
   */
  public String type() {
    return event.type().label();
  }

  /** The address of the instruction that was next, if the trace gives it. */
  public OptionalLong address() {
    return known(event.at());
  }

  /** Where control went, if the event moved it and the trace says where. */
  public OptionalLong target() {
    return known(event.to());
  }

  /** The payload of the event's packet, such as the value of a PTWRITE; 0 if it has none. */
  public long payload() {
    return event.payload();
  }

  /** The event as {@code footfall trace} lists it. */
  @Override
  public String toString() {
    return event.text();
  }

  private static OptionalLong known(long address) {
    return address == PacketEvent.NO_ADDRESS ? OptionalLong.empty() : OptionalLong.of(address);
  }
}
