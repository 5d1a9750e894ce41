package dev.footfall.internal.pt;

import dev.footfall.internal.diagnostics.Text;

/**
 * One of the rarer things in a trace: all but what a {@link Batch} holds.
 *
 * @param offset where the packet that told of it starts
 * @param at the address of the instruction that was next, or {@link #NO_ADDRESS}
 * @param to where control went, or {@link #NO_ADDRESS}
 * @param payload as the packet has it; for a PSB+, as its MODE.Exec has it
 * @param detail the payload in words, or the cause of an error
 */
public record PacketEvent(
    EventType type, long offset, long at, long to, long payload, String detail) {
  /** Not canonical, so no code can have it. */
  public static final long NO_ADDRESS = Long.MIN_VALUE;

  static PacketEvent of(EventType type, long offset, long at, long to) {
    return new PacketEvent(type, offset, at, to, 0, "");
  }

  PacketEvent placedAt(long address) {
    return new PacketEvent(type, offset, address, to, payload, detail);
  }

  /** The width of the code from a MODE or SYNC event on. */
  public int bitness() {
    return PacketFields.bitness(payload);
  }

  /** How many instructions ran between the last known place and a TRIGGER; 0 if not given. */
  public int triggerDistance() {
    return (int) (payload >>> PacketFields.TRIG_COUNT_SHIFT);
  }

  /** For example {@code interrupt at 0x401000 to 0x402000}. */
  public String text() {
    return type.label()
        + (detail.isEmpty() ? "" : " " + detail)
        + (at == NO_ADDRESS ? "" : " at " + Text.hex(at))
        + (to == NO_ADDRESS ? "" : " to " + Text.hex(to));
  }
}
