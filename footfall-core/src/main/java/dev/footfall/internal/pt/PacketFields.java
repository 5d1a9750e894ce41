package dev.footfall.internal.pt;

/** Where the fields lie in packets' variants and payloads. */
final class PacketFields {
  static final long PSB_PATTERN = 0x8202820282028202L;
  static final int EXTENDED = 0x02;

  /** The opcode bits of a packet that keeps an address form, or a size, above them. */
  static final int OPCODE_MASK = 0x1f;

  static final int VARIANT_SHIFT = 5;

  /** In the variant of EXSTOP and PTW, and the payload of CFE and TRIG: a FUP follows. */
  static final int FUP_FOLLOWS = 0x80;

  static final int SHORT_TNT_CAPACITY = 6;
  static final int LONG_TNT_CAPACITY = 47;

  static final int CYC_FIRST_BITS = 5;
  static final int CYC_FIRST_MORE = 0x04;
  static final int CYC_NEXT_BITS = 7;

  static final int MODE_LEAF_TSX = 1;
  static final int MODE_LONG = 0x01;
  static final int MODE_DEFAULT_32 = 0x02;
  static final int MODE_INTERRUPTS = 0x04;
  static final int TSX_ACTIVE = 0x01;
  static final int TSX_ABORT = 0x02;

  static final int TMA_FAST_COUNTER_SHIFT = 24;
  static final long TMA_RESERVED = 0xfe_00ff_0000L;

  static final int PTW_WIDE = 0x20;

  static final int CFE_TYPE_MASK = 0x1f;
  static final int EVD_TYPE_MASK = 0x3f;

  static final int TRIG_COUNTED = 0x40;
  static final int TRIG_MULTIPLE = 0x20;
  static final int TRIG_COUNT_SHIFT = 16;

  private PacketFields() {}

  /** The width of the code that a MODE.Exec payload announces. */
  static int bitness(long mode) {
    return (mode & MODE_LONG) != 0 ? 64 : (mode & MODE_DEFAULT_32) != 0 ? 32 : 16;
  }

  static int byteAt(long payload, int index) {
    return (int) (payload >>> (Byte.SIZE * index)) & 0xff;
  }

  static int tmaCrystalClock(long payload) {
    return (int) payload & 0xffff;
  }
}
