package dev.footfall.internal.pt;

/**
 * A row of the common events: branch outcomes, branch targets and readings of the clock. Each is a
 * code and a value. The arrays are open because the decoder's inner loop reads them.
 */
public final class Batch {
  /**
   * Codes up to this one are 1 to 6 outcomes, oldest highest, under a leading 1; the value is 0.
   */
  public static final int MOST_OUTCOMES = 0x7f;

  /** The value is where the next indirect branch went. */
  public static final int TARGET = 0x101;

  /** The value is the low 56 bits of the TSC. */
  public static final int TIME = -1;

  /**
   * The code after the last event, so that a loop needs no other test. Like TIME, it is negative.
   */
  private static final int END = -2;

  public static final int CAPACITY = 512;

  /** The most events that one packet gives: a long TNT's. */
  private static final int MOST_A_PACKET = 8;

  public final int[] codes = new int[CAPACITY];
  public final long[] values = new long[CAPACITY];
  final long[] offsets = new long[CAPACITY];
  int size;

  public int size() {
    return size;
  }

  /** Where the packet that an event came from starts. */
  public long offset(int index) {
    return offsets[index];
  }

  /** How many more packets of one event each fit, leaving room for one of any kind. */
  int room() {
    return CAPACITY - 1 - MOST_A_PACKET - size;
  }

  void add(int code, long value, long offset) {
    codes[size] = code;
    values[size] = value;
    offsets[size++] = offset;
  }

  void close() {
    codes[size] = END;
  }

  /** Adds any number of outcomes, given under a leading 1. */
  void addOutcomes(long bits, long offset) {
    for (int left = Long.SIZE - 1 - Long.numberOfLeadingZeros(bits); left > 0; ) {
      int count = Math.min(left, PacketFields.SHORT_TNT_CAPACITY);
      left -= count;
      add((1 << count) | ((int) (bits >>> left) & ((1 << count) - 1)), 0, offset);
    }
  }
}
