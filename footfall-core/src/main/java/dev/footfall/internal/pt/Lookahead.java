package dev.footfall.internal.pt;

/** Peeks at later packets, for the errata that only they can reveal. */
final class Lookahead {
  private final PacketDecoder packets;

  Lookahead(TraceBytes trace, TraceConfig config) {
    packets = new PacketDecoder(trace, config);
  }

  /** Whether the first packet from {@code offset} on that bears on the flow is a TIP.PGE. */
  boolean showsEnabling(long offset) {
    packets.seek(offset);
    return nextFlowPacket() == PacketType.TIP_PGE;
  }

  /** Whether tracing must be off at {@code offset}: it is next turned on, or said to be off. */
  boolean showsTracingOff(long offset) {
    packets.seek(offset);
    PacketType type = nextFlowPacket();
    return type == PacketType.PSB
        ? nextFlowPacket() == PacketType.PSBEND
        : type == PacketType.TIP_PGE;
  }

  private PacketType nextFlowPacket() {
    while (true) {
      PacketType type = packets.next();
      switch (type) {
        case TNT, LONG_TNT, TIP, TIP_PGE, TIP_PGD, FUP, PSB, PSBEND, OVF, BAD, CUT, END -> {
          return type;
        }
        default -> {}
      }
    }
  }
}
