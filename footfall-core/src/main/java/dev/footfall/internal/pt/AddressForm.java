package dev.footfall.internal.pt;

/** The ways in which a packet gives an address, most of them as a change to the last one given. */
public enum AddressForm {
  SUPPRESSED(0),
  LOW_16(1),
  LOW_32(2),
  SIGN_EXTENDED_48(3),
  LOW_48(4),
  FULL(6);

  /** Payload bytes by code; negative for the reserved codes. */
  private static final byte[] SIZES = {0, 2, 4, 6, 6, -1, 8, -1};

  private static final int UNUSED_HIGH_BITS = 16;

  /** The three bits that stand for this form in a packet. */
  final int code;

  AddressForm(int code) {
    this.code = code;
  }

  static int size(int code) {
    return SIZES[code];
  }

  /** The address that a payload in the form {@code code}, which is not suppressed, stands for. */
  static long expand(int code, long payload, long last) {
    if (code == SIGN_EXTENDED_48.code) {
      return payload << UNUSED_HIGH_BITS >> UNUSED_HIGH_BITS;
    }
    return (last & (-2L << (Byte.SIZE * SIZES[code] - 1))) | payload;
  }

  /** The shortest form that can give {@code address} after {@code last}. */
  static AddressForm shortest(long address, long last) {
    for (AddressForm form : values()) {
      long payload = address & (-1L >>> -(Byte.SIZE * size(form.code)));
      if (form != SUPPRESSED && expand(form.code, payload, last) == address) {
        return form;
      }
    }
    return FULL;
  }
}
