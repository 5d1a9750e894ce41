package dev.footfall.internal.pt;

/**
 * Finds PSB packets, the only places where decoding can start. A payload just before one may end in
 * the same two bytes that a PSB repeats, so the packet is the last 16 bytes of such a run.
 */
public final class SyncPoints {
  public static final long NONE = -1;

  private static final int SIZE = PacketType.PSB.size;
  private static final int WINDOW = 4096;

  private final TraceBytes trace;
  private final byte[] window = new byte[WINDOW];
  private long windowStart = -WINDOW;

  public SyncPoints(TraceBytes trace) {
    this.trace = trace;
  }

  /** The offset of the first PSB that starts at or after {@code offset}, or {@link #NONE}. */
  public long atOrAfter(long offset) {
    for (long at = Math.max(offset, 0), last = trace.size() - SIZE; at <= last; at++) {
      byte end = byteAt(at + SIZE - 1);
      if (end != (byte) PacketType.PSB.opcode
          && end != (byte) (PacketType.PSB.opcode >> Byte.SIZE)) {
        at += SIZE - 1; // no PSB holds that byte
      } else if (startsAt(at)) {
        return at;
      }
    }
    return NONE;
  }

  /** The offset of the last PSB that starts before {@code offset}, or {@link #NONE}. */
  public long before(long offset) {
    for (long at = Math.min(offset - 1, trace.size() - SIZE); at >= 0; at--) {
      if (startsAt(at)) {
        return at;
      }
    }
    return NONE;
  }

  /**
   * Where to go on after a bad packet at {@code offset}. The packet before it may have swallowed
   * the start of a PSB, so the answer can lie a little way back, though after {@code lastSync}.
   */
  public long afterFailure(long offset, long lastSync) {
    return atOrAfter(Math.max(lastSync + 1, offset - SIZE + 1));
  }

  private boolean startsAt(long offset) {
    for (int i = 0; i < SIZE; i += Short.BYTES) {
      if (!pairAt(offset + i)) {
        return false;
      }
    }
    return offset + SIZE + Short.BYTES > trace.size() || !pairAt(offset + SIZE);
  }

  private boolean pairAt(long offset) {
    return byteAt(offset) == (byte) PacketType.PSB.opcode
        && byteAt(offset + 1) == (byte) (PacketType.PSB.opcode >> Byte.SIZE);
  }

  private byte byteAt(long offset) {
    if (offset < windowStart || offset >= windowStart + WINDOW) {
      windowStart = offset - offset % WINDOW;
      trace.copy(windowStart, window, (int) Math.min(WINDOW, trace.size() - windowStart));
    }
    return window[(int) (offset - windowStart)];
  }
}
