package dev.footfall.internal.pt;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Reads short TNT, TIP and PAD packets, which are most of a trace. They come in no order that a
 * processor could predict, so one path with no branch reads them all, steered by tables.
 */
final class BranchPackets {
  static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private static final int HEADERS = 1 << Byte.SIZE;

  private static final int OTHER = -1;

  /** By first byte: the code in a {@link Batch}, 0 for a PAD, or {@link #OTHER}. */
  private static final int[] CODES = new int[HEADERS];

  /** By first byte: the bits of the last address that the packet replaces. */
  private static final long[] REPLACED = new long[HEADERS];

  static {
    Arrays.fill(CODES, OTHER);
    CODES[PacketType.PAD.opcode] = 0;
    for (int bits = 2; bits <= Batch.MOST_OUTCOMES; bits++) {

      CODES[bits << 1] = bits;
    }
    for (AddressForm form : AddressForm.values()) {
      if (form != AddressForm.SUPPRESSED && AddressForm.size(form.code) == 2 * form.code) {
        int header = PacketType.TIP.opcode | form.code << PacketFields.VARIANT_SHIFT;

        CODES[header] = Batch.TARGET;
        REPLACED[header] = ~AddressForm.expand(form.code, 0, -1);
      }
    }
  }

  /** What address compression is relative to. */
  long lastAddress;

  /**
   * Reads up to another kind of packet, or to one that starts at {@code limit} or after.
   *
   * @param origin the offset in the trace of {@code bytes[0]}
   * @return where it stopped
   */
  int read(byte[] bytes, int from, int limit, long origin, Batch batch) {
    int[] codes = batch.codes;
    long[] values = batch.values;
    long[] offsets = batch.offsets;
    int count = batch.size;
    long address = lastAddress;
    int at = from;
    for (int end = Math.min(limit, from + batch.room()); at < end; ) {
      long word = (long) WORD.get(bytes, at);
      int header = (int) word & (HEADERS - 1);
      int code = CODES[header];
      if (code == OTHER) {
        break;
      }
      long signExtended = word << Byte.SIZE >> Short.SIZE;
      address ^= (address ^ signExtended) & REPLACED[header];
      codes[count] = code;
      values[count] = address & -(code >> Byte.SIZE);
      offsets[count] = origin + at;
      count += -code >>> (Integer.SIZE - 1);
      // Computed, since the next packet must wait for it: a TIP is odd, and has 2 bytes for each
      // form.
      at += 1 + ((header >> (PacketFields.VARIANT_SHIFT - 1)) & -(header & 1));
    }
    batch.size = count;
    lastAddress = address;
    return at;
  }
}
