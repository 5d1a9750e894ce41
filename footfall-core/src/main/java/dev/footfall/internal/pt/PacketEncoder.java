package dev.footfall.internal.pt;

import dev.footfall.internal.bytes.ByteSink;

/** Writes packets, to make traces without the hardware. It compresses addresses as a CPU does. */
public final class PacketEncoder {
  private final ByteSink out = new ByteSink();
  private long lastAddress;

  public int size() {
    return out.size();
  }

  public byte[] toArray() {
    return out.toArray();
  }

  /** Any bytes, well-formed or not. */
  public PacketEncoder raw(int... bytes) {
    for (int value : bytes) {
      out.u8(value);
    }
    return this;
  }

  /** A packet with no payload: PAD, PSB, PSBEND, STOP or OVF. */
  public PacketEncoder packet(PacketType type) {
    if (type == PacketType.PSB || type == PacketType.OVF) {
      lastAddress = 0;
    }
    if (type == PacketType.PSB) {
      out.u64(PacketFields.PSB_PATTERN).u64(PacketFields.PSB_PATTERN);
      return this;
    }
    return packet(type, 0);
  }

  /** A packet of fixed size, with the payload as {@link PacketDecoder#payload} gives it. */
  public PacketEncoder packet(PacketType type, long payload) {
    if (type.size == 0) {
      throw new IllegalArgumentException(type + " has no fixed size");
    }
    out.unsigned(type.opcode, type.headerSize).unsigned(payload, type.size - type.headerSize);
    return this;
  }

  /** Branch outcomes, oldest first: {@code T} for taken and {@code N} for not. At most 47. */
  public PacketEncoder tnt(String outcomes) {
    if (outcomes.isEmpty() || outcomes.length() > PacketFields.LONG_TNT_CAPACITY) {
      throw new IllegalArgumentException("no TNT holds " + outcomes.length() + " outcomes");
    }
    long bits = 1;
    for (int i = 0; i < outcomes.length(); i++) {
      bits = bits << 1 | (outcomes.charAt(i) == 'T' ? 1 : 0);
    }
    return outcomes.length() <= PacketFields.SHORT_TNT_CAPACITY
        ? packet(PacketType.TNT, bits << 1)
        : packet(PacketType.LONG_TNT, bits);
  }

  /** A TIP, TIP.PGE, TIP.PGD or FUP in the shortest form. */
  public PacketEncoder address(PacketType type, long address) {
    return address(type, AddressForm.shortest(address, lastAddress), address);
  }

  public PacketEncoder address(PacketType type, AddressForm form, long address) {
    out.u8(type.opcode | form.code << PacketFields.VARIANT_SHIFT);
    out.unsigned(address, AddressForm.size(form.code));
    if (form != AddressForm.SUPPRESSED) {
      lastAddress = address;
    }
    return this;
  }

  /** MODE.Exec for 16-, 32- or 64-bit code. */
  public PacketEncoder mode(int bitness) {
    int flags =
        bitness == 64 ? PacketFields.MODE_LONG : bitness == 32 ? PacketFields.MODE_DEFAULT_32 : 0;
    return packet(PacketType.MODE_EXEC, flags);
  }

  public PacketEncoder transaction(boolean active, boolean aborted) {
    int flags = (active ? PacketFields.TSX_ACTIVE : 0) | (aborted ? PacketFields.TSX_ABORT : 0);
    return packet(
        PacketType.MODE_TSX, PacketFields.MODE_LEAF_TSX << PacketFields.VARIANT_SHIFT | flags);
  }

  public PacketEncoder tma(int crystalClock, int fastCounter) {
    return packet(
        PacketType.TMA, crystalClock | (long) fastCounter << PacketFields.TMA_FAST_COUNTER_SHIFT);
  }

  public PacketEncoder cyc(long cycles) {
    long rest = cycles >>> PacketFields.CYC_FIRST_BITS;
    int more = rest != 0 ? PacketFields.CYC_FIRST_MORE : 0;
    out.u8(cycles << (Byte.SIZE - PacketFields.CYC_FIRST_BITS) | more | PacketType.CYC.opcode);
    for (; rest != 0; rest >>>= PacketFields.CYC_NEXT_BITS) {
      out.u8(rest << 1 | (rest >>> PacketFields.CYC_NEXT_BITS != 0 ? 1 : 0));
    }
    return this;
  }

  public PacketEncoder exstop(boolean fupFollows) {
    return flagged(PacketType.EXSTOP, fupFlag(fupFollows));
  }

  public PacketEncoder ptw(long value, boolean wide, boolean fupFollows) {
    flagged(PacketType.PTW, fupFlag(fupFollows) | (wide ? PacketFields.PTW_WIDE : 0));
    out.unsigned(value, wide ? Long.BYTES : Integer.BYTES);
    return this;
  }

  public PacketEncoder cfe(int type, int vector, boolean fupFollows) {
    return packet(PacketType.CFE, type | fupFlag(fupFollows) | vector << Byte.SIZE);
  }

  public PacketEncoder evd(int type, long value) {
    out.u16(PacketType.EVD.opcode).u8(type).u64(value);
    return this;
  }

  /** A TRIG that fired {@code instructions} after the last packet that placed the flow. */
  public PacketEncoder trig(int triggers, int instructions, boolean fupFollows) {
    out.u8(PacketType.TRIG.opcode).u8(fupFlag(fupFollows) | PacketFields.TRIG_COUNTED);
    out.u8(triggers).u16(instructions);
    return this;
  }

  private PacketEncoder flagged(PacketType type, int flags) {
    out.u16(type.opcode | flags << Byte.SIZE);
    return this;
  }

  private static int fupFlag(boolean fupFollows) {
    return fupFollows ? PacketFields.FUP_FOLLOWS : 0;
  }
}
